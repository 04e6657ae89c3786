/** What a simulated job's code makes of what it reads. */
import type { CounterRow } from "../../../api/counters.ts";
import { mix } from "../../../platform/digest.ts";
import { packCuts } from "../../../platform/packed-cuts.ts";
import type { Question } from "../../../platform/protocol/questions.ts";
import type { Piece } from "../../../platform/protocol/task.ts";
import type { Launch } from "../../../worker/supervisor/executor.ts";
import { factorOf, hashOf, type Made, shareOf } from "./weights.ts";
import { LOOP_COUNTER, WEIGHT_COUNTER, type Workload } from "./workload.ts";

export interface Read {
  /** Of its split, or of its partition of the maps' outputs. */
  own: number;
  broadcast: number;
}

export function isPoisoned({ hasPoison, spec }: Workload, { group }: Launch): boolean {
  const isFirstRun = group.step.round === 0 && group.step.name === (spec.steps?.[0]?.name ?? "main");
  return hasPoison === true && isFirstRun && !group.question && !isCopy(group);
}

/** `noise` is 0 in deterministic code. */
export function compute(
  workload: Workload,
  launch: Launch,
  read: Read,
  noise: number,
): Made & { counters: CounterRow[] } {
  const { group, assignment } = launch;
  const { role, index } = assignment.attempt;
  if (isCopy(group)) return { weight: read.own, digest: 0, counters: [] };
  // All of a stage's tasks together add their broadcast once, and nothing more if all of them saw the same.
  const seen = hashOf(JSON.stringify([group.counters, group.cuts])) + read.broadcast;
  const common = { weight: role === "map" ? read.broadcast : 0, digest: seen };
  const tasks = role === "map" ? group.maps : group.reducers;
  const share = isPoisoned(workload, launch) ? 0 : shareOf(common, index, index + 1, tasks);
  const factor = role === "map" ? factorOf(group.step.name, group.step.round) : 1;
  const weight = Math.imul(read.own + share, factor);
  const isLastStage = role === "reduce" || group.reducers === 0;
  const delta = Number(group.step.round + noise < (workload.settlesInRound ?? 0));
  const counters: CounterRow[] = [
    ["user", WEIGHT_COUNTER, weight],
    ["user", LOOP_COUNTER, delta],
  ];
  return { weight, digest: (mix(weight + mix(noise + 1)) | 1) >>> 0, counters: isLastStage ? counters : [] };
}

export function answerTo(question: Question, pieces: readonly Piece[], noise: number): unknown {
  switch (question.kind) {
    case "exports":
      return question.steps.map(() => ["map"]);
    case "splits":
      return pieces.flatMap(({ path, sizeBytes }) =>
        halves(sizeBytes, noise).map(([start, end]) => ({ path, sizeBytes, start, end })),
      );
    case "lines":
      return pieces.map(({ sizeBytes }) => packCuts(sizeBytes > 3 ? [3] : []));
    case "quotes":
      return pieces.map(() => [false, true]);
    case "columns":
      return "[]";
    case "keys":
      return { seen: 2, keys: [btoa("a"), btoa(`b${noise}`), btoa(`c${noise}`)] };
  }
}

function halves(sizeBytes: number, noise: number): [number, number][] {
  const middle = Math.min(4 + noise, sizeBytes);
  return middle < sizeBytes
    ? [
        [0, middle],
        [middle, sizeBytes],
      ]
    : [[0, sizeBytes]];
}

/** The stage that writes a loop's result to the output has no code. */
function isCopy({ code }: Launch["group"]): boolean {
  return code.functions === undefined;
}
