/** The timeline's geometry: a lane for each of a pod's slots, and what lies where. */
import type { AttemptRecord, Batch, JobReport } from "../../api/report.ts";
import type { Point } from "./brush.ts";

export interface Lane {
  pod: string;
  node: string;
  attempts: AttemptRecord[];
  batches: Batch[];
}

/** The part of the timeline that is shown. */
export interface View {
  fromMs: number;
  toMs: number;
  fromLane: number;
  toLane: number;
}

export const AXIS = 22;
const RIGHT = 8;
const STEPS_MS = [
  1,
  2,
  5,
  10,
  20,
  50,
  100,
  200,
  500,
  ...[1, 2, 5, 10, 15, 30].flatMap((n) => [n * 1000, n * 60_000]),
].sort((a, b) => a - b);
const HOUR_MS = 3_600_000;

/** The report does not name slots. So an attempt takes the first of its pod's lanes that is free at its start. */
export function lanesOf({ attempts, batches = [] }: JobReport): Lane[] {
  const byPod = new Map<string, Lane[]>();
  const laneOf = ({ pod, node }: AttemptRecord | Batch, isFree: (lane: Lane) => boolean): Lane => {
    const lanes = byPod.get(pod) ?? [];
    const free = lanes.find(isFree);
    if (free) return free;
    const lane: Lane = { pod, node, attempts: [], batches: [] };
    byPod.set(pod, [...lanes, lane]);
    return lane;
  };
  for (const attempt of attempts)
    laneOf(attempt, (lane) => (lane.attempts.at(-1)?.endMs ?? 0) <= attempt.startMs).attempts.push(attempt);
  for (const batch of batches) laneOf(batch, () => true).batches.push(batch);
  const { compare } = new Intl.Collator("en", { numeric: true });
  return [...byPod.values()].flat().sort((a, b) => compare(a.pod, b.pod));
}

export function podsIn(lanes: readonly Lane[]): number {
  return new Set(lanes.map(({ pod }) => pod)).size;
}

export class Scale {
  readonly view: View;
  readonly left: number;
  readonly right: number;
  readonly laneHeight: number;

  constructor(view: View, width: number, height: number) {
    this.view = view;
    this.left = Math.min(170, width / 4);
    this.right = width - RIGHT;
    this.laneHeight = (height - AXIS) / (view.toLane - view.fromLane);
  }

  x(ms: number): number {
    const { fromMs, toMs } = this.view;
    return this.left + ((ms - fromMs) / (toMs - fromMs)) * (this.right - this.left);
  }

  y(lane: number): number {
    return AXIS + (lane - this.view.fromLane) * this.laneHeight;
  }

  msAt(x: number): number {
    const { fromMs, toMs } = this.view;
    return fromMs + Math.min(Math.max((x - this.left) / (this.right - this.left), 0), 1) * (toMs - fromMs);
  }

  laneAt(y: number): number {
    const { fromLane, toLane } = this.view;
    return Math.min(Math.max(fromLane + Math.floor((y - AXIS) / this.laneHeight), fromLane), toLane - 1);
  }

  /** Round times, about a hundred pixels apart. */
  get ticksMs(): number[] {
    const { fromMs, toMs } = this.view;
    const leastMs = ((toMs - fromMs) * 90) / (this.right - this.left);
    const stepMs = STEPS_MS.find((step) => step >= leastMs) ?? Math.ceil(leastMs / HOUR_MS) * HOUR_MS;
    const ticks: number[] = [];
    for (let ms = Math.ceil(fromMs / stepMs) * stepMs; ms <= toMs; ms += stepMs) ticks.push(ms);
    return ticks;
  }

  /** The view of a box that was dragged. A flat one keeps all lanes. */
  within(a: Point, b: Point): View {
    const fromMs = this.msAt(Math.min(a.x, b.x));
    const times = { fromMs, toMs: Math.max(this.msAt(Math.max(a.x, b.x)), fromMs + 10) };
    if (Math.abs(a.y - b.y) < 10) return { ...this.view, ...times };
    return {
      ...times,
      fromLane: this.laneAt(Math.min(a.y, b.y)),
      toLane: this.laneAt(Math.max(a.y, b.y)) + 1,
    };
  }
}
