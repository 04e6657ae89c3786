/** From V8's samples to the time of a module's functions, and of what they call. */
import type { Profiler } from "node:inspector";
import { present } from "../../../platform/assert.ts";
import type { ProfileRow } from "../../../platform/diagnosis.ts";

type Frame = Profiler.ProfileNode["callFrame"];
type Name = Pick<ProfileRow, "name" | "place">;

const ENGINE: Name = { name: "the engine, such as ctx.emit", place: "" };

export interface FrameJudge {
  /** Where in the user's source the frame is. Undefined unless it is a module's. */
  placeOf(frame: Frame): string | undefined;
  isEngine(frame: Frame): boolean;
}

export function profileRowsOf(
  { nodes, samples = [], timeDeltas = [] }: Profiler.Profile,
  judge: FrameJudge,
): ProfileRow[] {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const selfMs = new Map<number, number>();
  for (const [place, id] of samples.entries())
    selfMs.set(id, (selfMs.get(id) ?? 0) + (timeDeltas[place] ?? 0) / 1000);
  const rows = new Map<string, ProfileRow>();
  const rowOf = ({ name, place }: Name): ProfileRow => {
    const row = rows.get(`${name} ${place}`) ?? { name, place, selfMs: 0, totalMs: 0 };
    rows.set(`${name} ${place}`, row);
    return row;
  };
  // Each entry has the rows of the calls that lead to its node. It is no recursion, since a module's may be deep.
  const pending = [{ node: present(nodes[0], "the root of a profile"), callers: [] as ProfileRow[] }];
  for (const { node, callers } of pending) {
    const name = nameOf(node.callFrame, callers.at(-1), judge);
    const stack = name ? [...callers, rowOf(name)] : callers;
    const ms = selfMs.get(node.id) ?? 0;
    const top = stack.at(-1);
    if (top) top.selfMs += ms;
    for (const row of new Set(stack)) row.totalMs += ms;
    for (const id of node.children ?? [])
      pending.push({ node: present(byId.get(id), "a node"), callers: stack });
  }
  return [...rows.values()];
}

/** Undefined for a frame whose time counts as its caller's, or not at all. */
function nameOf(frame: Frame, caller: Name | undefined, judge: FrameJudge): Name | undefined {
  const name = frame.functionName || "(anonymous)";
  const place = judge.placeOf(frame);
  if (place !== undefined) return { name, place };
  if (!caller || caller.place === "") return undefined;
  return judge.isEngine(frame) ? ENGINE : { name, place: "" };
}
