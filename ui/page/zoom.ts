/** How keys and buttons move the timeline's view. */
import type { View } from "./lanes.ts";

const LEAST_MS = 10;

interface Move {
  /** What the times and the lanes in view are multiplied by. */
  scale?: number;
  /** How far the view goes, as a share of what it shows. */
  later?: number;
  down?: number;
}

export const MOVES: Record<string, Move> = {
  "+": { scale: 0.5 },
  "=": { scale: 0.5 },
  "-": { scale: 2 },
  "0": { scale: Number.POSITIVE_INFINITY },
  ArrowLeft: { later: -0.25 },
  ArrowRight: { later: 0.25 },
  ArrowUp: { down: -0.25 },
  ArrowDown: { down: 0.25 },
};

/** Undefined where the view has become the whole. Zooming in keeps at least `leastLanes`, which fit at their full height. */
export function moved(view: View, whole: View, move: Move, leastLanes: number): View | undefined {
  const { scale = 1, later = 0, down = 0 } = move;
  const shownMs = view.toMs - view.fromMs;
  const ms = clamp(shownMs * scale, LEAST_MS, whole.toMs);
  const fromMs = clamp(view.fromMs + (shownMs - ms) / 2 + later * ms, 0, whole.toMs - ms);
  const shownLanes = view.toLane - view.fromLane;
  const lanes = clamp(Math.round(shownLanes * scale), Math.min(leastLanes, shownLanes), whole.toLane);
  const shift = Math.sign(down) * Math.ceil(Math.abs(down) * lanes);
  const fromLane = clamp(
    view.fromLane + Math.round((shownLanes - lanes) / 2) + shift,
    0,
    whole.toLane - lanes,
  );
  if (ms === whole.toMs && lanes === whole.toLane) return undefined;
  return { fromMs, toMs: fromMs + ms, fromLane, toLane: fromLane + lanes };
}

function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}
