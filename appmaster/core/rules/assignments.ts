/** What an attempt is told to read. Locations are looked up at the last moment, as the assignment is sent. */

import { partName } from "../../../api/names.ts";
import { present } from "../../../platform/assert.ts";
import { blobStem } from "../../../platform/protocol/result-names.ts";
import type { Assignment, Broadcast, PartPiece, Piece } from "../../../platform/protocol/task.ts";
import type { BroadcastSpec, PartSlice } from "../stage-spec.ts";
import type { Job } from "../state/job.ts";
import type { Attempt, Task } from "../state/model.ts";
import { copyStem } from "./copies.ts";
import { isAbandoned } from "./outputs.ts";
import { inputDigestOf, keyOf, partsDigestOf } from "./task-keys.ts";

/** An attempt is told of its task only when its worker asks, and by then the task may no longer be what it was for. */
export function mayStart({ ref, task }: Attempt): boolean {
  return (ref.isRestore ?? false) === (task.storedAs !== undefined) && hasItsInputs(task);
}

/** An attempt can lose an input between its launch and the moment at which its worker asks for it. */
export function hasItsInputs({ source, stage, storedAs }: Task): boolean {
  if (storedAs !== undefined) return true;
  const isWhole = stage.group.broadcasts.every(({ count, tasks }) => count.available === tasks.length);
  return isWhole && (source?.isAvailable ?? true);
}

export function assignmentOf(job: Job, { ref, task }: Attempt): Assignment {
  const { paths } = job.setup;
  const places = {
    attempt: ref,
    stagingPath: `${paths.attempts}/${ref.id}`,
    badRecordsPath: paths.badRecords,
  };
  if (ref.isRestore)
    return {
      ...places,
      pieces: [],
      broadcasts: [],
      inputDigest: inputDigestOf(task),
      storedAs: task.storedAs,
    };
  return {
    ...places,
    pieces: piecesOf(job, task),
    split: task.spec.split,
    inputs: task.spec.inputs,
    broadcasts: task.stage.group.spec.broadcasts.map((spec) => broadcastOf(job, spec)),
    inputDigest: partsDigestOf(task),
    key: keyOf(job, task),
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
  const { stage, index } = task;
  const { sizeBytes } = present(task.result, "the result that a task reads");
  const { attempt, location } = placeOf(job, task);
  const start = Math.floor((sizeBytes * slice) / slices);
  const end = Math.floor((sizeBytes * (slice + 1)) / slices);
  const output = { stage: stage.id, index, attempt };
  return [{ path: partPath(task), name, sizeBytes, start, end, share, output, location }];
}

function placeOf(
  job: Job,
  { result, holder, copy, storedAs }: Task,
): { attempt: string; location: PartPiece["location"] } {
  const attempt = present(result?.attemptId, "the attempt of a part that a task reads");
  if (holder) return { attempt, location: { pod: holder.name, url: holder.url } };
  if (copy !== undefined) return { attempt: copy, location: { copy: copyStem(job, copy) } };
  const { path } = present(job.setup.config.checkpoint, "the place of a part that a task reads");
  const stem = blobStem(
    path,
    present(storedAs, "a stored part's name"),
    present(result?.content, "its content"),
  );
  return { attempt, location: { copy: stem, isStored: true } };
}
