/** What an attempt is told to read. Locations are looked up at the last moment, as the assignment is sent. */
import { partName } from "../../../api/names.ts";
import { present } from "../../../platform/assert.ts";
import type { Assignment, Broadcast, PartPiece, Piece } from "../../../platform/protocol/task.ts";
import type { BroadcastSpec, PartSlice } from "../stage-spec.ts";
import type { Job } from "../state/job.ts";
import type { Attempt, Task } from "../state/model.ts";
import { copyStem } from "./copies.ts";
import { isAbandoned } from "./outputs.ts";
import { partsDigestOf } from "./results.ts";

/** An attempt can lose an input between its launch and the moment at which its worker asks for it. */
export function hasItsInputs({ source, stage }: Task): boolean {
  const isWhole = stage.group.broadcasts.every(({ count, tasks }) => count.available === tasks.length);
  return isWhole && (source?.isAvailable ?? true);
}

export function assignmentOf(job: Job, { ref, task }: Attempt): Assignment {
  const { paths } = job.setup;
  return {
    attempt: ref,
    pieces: piecesOf(job, task),
    split: task.spec.split,
    inputs: task.spec.inputs,
    broadcasts: task.stage.group.spec.broadcasts.map((spec) => broadcastOf(job, spec)),
    inputDigest: partsDigestOf(task),
    stagingPath: `${paths.attempts}/${ref.id}`,
    badRecordsPath: paths.badRecords,
  };
}

/** What code and messages call one part of a step's result. */
export function partPath({ stage, index }: Task): string {
  return `${stage.spec.place.step}/${partName(index)}`;
}

function piecesOf(job: Job, { spec, source }: Task): Piece[] {
  return source && spec.part ? piecesOfPart(job, source, spec.part) : job.setup.piecesOf(spec.ranges ?? []);
}

function broadcastOf(job: Job, spec: BroadcastSpec): Broadcast {
  const { name } = spec;
  if ("input" in spec) return { name, input: spec.input, pieces: job.setup.piecesOf(spec.ranges) };
  const { tasks } = job.graph.stage(spec.stage);
  return { name, pieces: tasks.flatMap((task) => piecesOfPart(job, task, { name, slice: 0, slices: 1 })) };
}

/** A task that was given up has no part, which is read as an empty one. */
function piecesOfPart(
  job: Job,
  task: Task,
  { name, slice, slices, share }: Omit<PartSlice, "stage" | "index">,
): PartPiece[] {
  if (isAbandoned(task)) return [];
  const { stage, index, holder } = task;
  const { attemptId, sizeBytes } = present(task.result, "the result that a task reads");
  const attempt = present(holder ? attemptId : task.copy, "the place of a part that a task reads");
  const location = holder ? { pod: holder.name, url: holder.url } : { copy: copyStem(job, attempt) };
  const start = Math.floor((sizeBytes * slice) / slices);
  const end = Math.floor((sizeBytes * (slice + 1)) / slices);
  const output = { stage: stage.id, index, attempt };
  return [{ path: partPath(task), name, sizeBytes, start, end, share, output, location }];
}
