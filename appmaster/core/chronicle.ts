/** What a report needs of the core. */
import { clip } from "../../api/limits.ts";
import type { AttemptRecord, LoopRecord, ReducerRow } from "../../api/report.ts";
import { present } from "../../platform/assert.ts";
import { stageOf } from "../../platform/report/analysis.ts";
import { partPath } from "./rules/assignments.ts";
import { endingOf } from "./rules/attempts.ts";
import { type Entry, recordOf } from "./state/history.ts";
import type { Job } from "./state/job.ts";
import type { Task } from "./state/model.ts";

const INPUT_CHARS = 300;

export interface Chronicle {
  /** In the order of their starts. */
  attempts: Entry[];
  /** Those of `attempts` whose round is no longer whole. */
  remnants: ReadonlySet<Entry>;
  loops: LoopRecord[];
  reducers: ReducerRow[];
  omitted: { loopAttempts: number; logs: number };
  /** What a map read, in words. */
  inputOf(attempt: AttemptRecord): string | undefined;
  /** The files that it read after the first. */
  otherInputsOf(attempt: AttemptRecord): string[];
}

export function chronicleOf(job: Job): Chronicle {
  const { graph, tally } = job;
  const live = [...graph.running.map, ...graph.running.reduce];
  const running = live.map((attempt) => ({
    ...recordOf(attempt.ref, endingOf(job, attempt), "running"),
    ...attempt.intake,
    log: attempt.log,
  }));
  const taskOf = (attempt: AttemptRecord): Task =>
    present(graph.stage(stageOf(attempt)).tasks[attempt.task], "a recorded task");
  return {
    attempts: [...tally.history.records, ...running].sort((a, b) => a.startMs - b.startMs),
    remnants: new Set(tally.history.remnants),
    reducers: [...tally.history.reducers.values()].sort((a, b) => a[0] - b[0]),
    loops: [...tally.history.loops.values()].map((loop) => ({ ...loop, rounds: [...loop.rounds] })),
    omitted: tally.history.omitted,
    inputOf: (attempt) => describeInput(job, taskOf(attempt)),
    otherInputsOf: (attempt) =>
      job.setup
        .piecesOf(taskOf(attempt).spec.ranges?.slice(1) ?? [])
        .map(({ path }) => clip(path, INPUT_CHARS)),
  };
}

function describeInput({ setup }: Job, { spec, source }: Task): string | undefined {
  const { part, ranges = [], split } = spec;
  if (source && part)
    return `${partPath(source)}${part.slices > 1 ? `, slice ${part.slice + 1} of ${part.slices}` : ""}`;
  const [first] = setup.piecesOf(ranges.slice(0, 1));
  if (!first) return split === undefined ? undefined : clip(JSON.stringify(split), INPUT_CHARS);
  const range = first.end - first.start < first.sizeBytes ? `, bytes ${first.start} to ${first.end}` : "";
  const more = ranges.length > 1 ? `, and ${ranges.length - 1} more` : "";
  return `${clip(first.path, INPUT_CHARS)}${range}${more}`;
}
