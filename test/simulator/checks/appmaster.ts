/** What must hold of everything that an AppMaster tells the operator or commits. */
import { OUTPUT_NAMES, partName, ROLES } from "../../../api/names.ts";
import type { JobStatus } from "../../../api/status.ts";
import type { JobState } from "../../../platform/protocol/control.ts";
import { isHidden } from "../../../storage/storage.ts";
import { expectedOf } from "../model/oracle.ts";
import { sumOf } from "../model/weights.ts";
import { OUTPUT, WEIGHT_COUNTER, type Workload } from "../model/workload.ts";
import type { SimulatedJob, World } from "../world/world.ts";

const FAILED = { map: "NUM_FAILED_MAPS", reduce: "NUM_FAILED_REDUCES" };

export function checkState(
  world: World,
  { ledger, workload: { spec } }: SimulatedJob,
  { progress }: JobState,
): void {
  if (!progress) return;
  for (const role of ROLES) {
    const failed = progress.counters.find(([, name]) => name === FAILED[role])?.[2] ?? 0;
    world.must(failed <= ledger.failedAttempts[role], "a loss must not be counted as a failed attempt");
    const step = spec.steps?.find(({ name }) => name === progress.step?.name);
    const tasksPerPod = step?.[role]?.tasksPerPod ?? spec[role]?.tasksPerPod ?? 1;
    world.must(
      progress[role].running <= ledger.mostPods[role] * tasksPerPod,
      "maxPods must cap the tasks that run at once",
    );
  }
}

export function checkCommitLeave(world: World, { ledger }: SimulatedJob, epoch: number): void {
  world.must(ledger.commitEpochs.has(epoch), "only an epoch that the operator has recorded may commit");
}

export function hasCommitted({ files }: SimulatedJob): boolean {
  return files.list(`${OUTPUT}/${OUTPUT_NAMES.commits}`).length > 0;
}

/** Of a job whose status is about to say that it has succeeded. */
export function checkResult(
  world: World,
  { workload, files, ledger }: SimulatedJob,
  status: JobStatus,
): void {
  world.must(files.stat(`${OUTPUT}/${OUTPUT_NAMES.marker}`), "a job that succeeded must have its marker");
  const parts = files.list(OUTPUT).filter(({ name }) => !isHidden(name));
  const names = parts.map(({ name }) => name).sort();
  const reducers = status.reduce?.total ?? 0;
  const isWhole = names.length === reducers && names.every((name, i) => name === partName(i));
  world.must(reducers === 0 || isWhole, "every reducer must have its part");
  if (workload.bulkShuffle) return;

  const roundsOf = (step: string): number => status.steps?.find(({ name }) => name === step)?.rounds ?? 0;
  const output = sumOf(parts.map(({ path }) => Number(files.read(path))));
  const leftOut = ledger.poisonedWeight.size > 0 ? [...ledger.poisonedWeight.values()] : [0];
  const expected = leftOut
    .map((weight) => expectedOf(workload, roundsOf, weight))
    .find((each) => each.output === output);
  world.must(expected, "every record must be in the output exactly once");
  const counted = (status.counters?.user?.[WEIGHT_COUNTER] ?? 0) | 0;
  world.must(
    counted === expected?.counted,
    "the counters must be those of the attempts that are in the output",
  );
  checkRounds(world, workload, roundsOf);
}

function checkRounds(world: World, workload: Workload, roundsOf: (step: string) => number): void {
  for (const { name, repeat } of workload.spec.steps ?? []) {
    if (!repeat || (repeat.while && !workload.isDeterministic)) continue;
    const rounds = Math.min(
      repeat.maxRounds,
      repeat.while ? (workload.settlesInRound ?? 0) + 1 : repeat.maxRounds,
    );
    const mayEndEarly = repeat.while && workload.hasPoison;
    world.must(
      mayEndEarly || roundsOf(name) === rounds,
      "a loop must run for as long as its counter is high",
    );
  }
}
