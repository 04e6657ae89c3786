import type { AttemptRecord, Batch } from "../../api/report.ts";
import type { Point } from "./brush.ts";
import { AXIS, type Lane, type Scale } from "./lanes.ts";
import { isPlain, NOTABLE_PIXELS } from "./paint-timeline.ts";

/** What the timeline has at a point. What stands out is drawn on top and larger than it is, so it is found first. */
export function findAt(
  { x, y }: Point,
  scale: Scale,
  lanes: readonly Lane[],
): AttemptRecord | Batch | undefined {
  if (x < scale.left || y < AXIS) return undefined;
  const covers = ({ startMs, endMs }: AttemptRecord | Batch): boolean =>
    scale.x(startMs) <= x && x <= Math.max(scale.x(endMs), scale.x(startMs) + NOTABLE_PIXELS);
  const index = scale.laneAt(y);
  const near = lanes.slice(Math.min(scale.laneAt(y - NOTABLE_PIXELS), index), index + 1);
  const reach = scale.laneHeight < NOTABLE_PIXELS ? near : near.slice(-1);
  const { attempts = [], batches = [] } = near.at(-1) ?? {};
  const notable = reach.flatMap((lane) =>
    lane.attempts.filter((attempt) => !isPlain(attempt) && covers(attempt)),
  );
  return (
    notable.find(({ outcome }) => outcome === "failed") ??
    notable.at(-1) ??
    attempts.findLast(covers) ??
    batches.find(covers)
  );
}
