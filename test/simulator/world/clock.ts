import type { Timer } from "../../../platform/clock.ts";

class Entry implements Timer {
  readonly atMs: number;
  readonly order: number;
  run: (() => void) | undefined;

  constructor(atMs: number, order: number, run: () => void) {
    this.atMs = atMs;
    this.order = order;
    this.run = run;
  }

  cancel(): void {
    this.run = undefined;
  }
}

/** Virtual time: a heap of timers, of which equals fire in the order in which they were set. */
export class VirtualClock {
  nowMs = 0;
  readonly #heap: Entry[] = [];
  #order = 0;

  after(delayMs: number, run: () => void): Timer {
    const entry = new Entry(this.nowMs + Math.max(Math.round(delayMs), 0), this.#order++, run);
    const heap = this.#heap;
    let at = heap.length;
    for (
      let parent = heap[(at - 1) >> 1];
      at > 0 && parent && precedes(entry, parent);
      parent = heap[Math.max(at - 1, 0) >> 1]
    ) {
      heap[at] = parent;
      at = (at - 1) >> 1;
    }
    heap[at] = entry;
    return entry;
  }

  /** Fires timers until the condition holds or the time is up, and says whether it holds. */
  async runUntil(isDone: () => boolean, limitMs: number): Promise<boolean> {
    for (await settled(); !isDone(); await settled()) {
      while (this.#heap.length > 0 && !this.#heap[0]?.run) this.#dropFirst();
      const entry = this.#heap[0];
      if (!entry || entry.atMs > limitMs) return false;
      this.#dropFirst();
      this.nowMs = entry.atMs;
      entry.run?.();
    }
    return true;
  }

  #dropFirst(): void {
    const heap = this.#heap;
    const last = heap.pop();
    if (!last || heap.length === 0) return;
    let at = 0;
    while (2 * at + 1 < heap.length) {
      const left = heap[2 * at + 1];
      const right = heap[Math.min(2 * at + 2, heap.length - 1)];
      const child = left && right && precedes(right, left) ? right : left;
      if (!child || precedes(last, child)) break;
      heap[at] = child;
      at = 2 * at + (child === left ? 1 : 2);
    }
    heap[at] = last;
  }
}

/** Node runs the next tick only when no promise has anything left to do, so the shells have then all come to rest. */
function settled(): Promise<void> {
  return new Promise((resolve) => process.nextTick(resolve));
}

function precedes(a: Entry, b: Entry): boolean {
  return a.atMs < b.atMs || (a.atMs === b.atMs && a.order < b.order);
}
