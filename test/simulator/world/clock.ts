interface Timer {
  atMs: number;
  order: number;
  run(): void;
}

/** Virtual time: a heap of timers, of which equals fire in the order in which they were set. */
export class Clock {
  nowMs = 0;
  readonly #heap: Timer[] = [];
  #order = 0;

  after(delayMs: number, run: () => void): void {
    const timer = { atMs: this.nowMs + Math.max(Math.round(delayMs), 0), order: this.#order++, run };
    const heap = this.#heap;
    let at = heap.length;
    for (let parent = heap[(at - 1) >> 1]; parent && precedes(timer, parent); parent = heap[(at - 1) >> 1]) {
      heap[at] = parent;
      at = (at - 1) >> 1;
    }
    heap[at] = timer;
  }

  /** Fires timers until the condition holds or the time is up, and says whether it holds. */
  runUntil(isDone: () => boolean, limitMs: number): boolean {
    while (!isDone()) {
      const timer = this.#heap[0];
      if (!timer || timer.atMs > limitMs) return false;
      this.#dropFirst();
      this.nowMs = timer.atMs;
      timer.run();
    }
    return true;
  }

  #dropFirst(): void {
    const heap = this.#heap;
    const last = heap.pop();
    if (!last || heap.length === 0) return;
    let at = 0;
    for (;;) {
      const left = heap[2 * at + 1];
      const right = heap[2 * at + 2];
      const child = left && right && precedes(right, left) ? right : left;
      if (!child || precedes(last, child)) break;
      heap[at] = child;
      at = 2 * at + (child === left ? 1 : 2);
    }
    heap[at] = last;
  }
}

function precedes(a: Timer, b: Timer): boolean {
  return a.atMs < b.atMs || (a.atMs === b.atMs && a.order < b.order);
}
