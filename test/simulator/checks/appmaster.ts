/** What must hold of everything that an AppMaster reports or commits. */
import { isDeepStrictEqual } from "node:util";
import { partName, ROLES } from "../../../api/names.ts";
import type { JobState } from "../../../platform/protocol/control.ts";
import type { Output } from "../world/output.ts";
import type { SimulatedJob } from "../world/world.ts";
import { must } from "./ledger.ts";

/** Each map attempt counts its digest here, so that the total tells which attempts were counted. */
export const MAP_COUNTER = "digests";

export function checkReport({ ledger }: SimulatedJob, { progress }: JobState): void {
  for (const role of progress ? ROLES : []) {
    const { failed = 0, running = 0 } = progress?.[role] ?? {};
    must(failed <= ledger.failedAttempts[role], "a loss must not be counted as a failed attempt");
    must(running <= ledger.mostPods[role], "maxPods must cap the tasks that run at once");
  }
}

export function checkCommit(job: SimulatedJob, epoch: number, record: NonNullable<Output["record"]>): void {
  const { workload, output, ledger } = job;
  const { splitBytes, reducers, spec } = workload;
  must(ledger.commitEpochs.has(epoch), "only an epoch that the operator has recorded may commit");
  const names = record.parts.map(({ name }) => name);
  const sources = record.parts.flatMap(({ handle }) => output.staged.get(handle) ?? []);
  must(
    sources.length === names.length && new Set(names).size === names.length,
    "each part must be whole, once",
  );
  must(reducers === 0 || names.every((name, i) => name === partName(i)), "the parts must be in order");
  must(reducers === 0 || names.length === reducers, "every reducer must have a part");
  if (workload.bulkShuffle) return;

  const read = reducers === 0 ? new Map(sources.flatMap((source) => [...source])) : (sources[0] ?? new Map());
  const agree = reducers === 0 || sources.every((source) => isDeepStrictEqual(source, read));
  must(agree, "all parts must come from the same run of each map");
  const missing = [...splitBytes.keys()].filter((index) => !read.has(index));
  const isSpent = (index: number): boolean =>
    ledger.failuresOf({ role: "map", index }) >= (spec.map?.maxAttempts ?? 4);
  must(
    missing.length <= (spec.map?.maxFailedTasks ?? 0) && missing.every(isSpent),
    "every split must be in the output",
  );
  const [, , counted = 0] = record.progress.counters.find(([, name]) => name === MAP_COUNTER) ?? [];
  const total = [...read.values()].reduce((sum, digest) => sum + digest, 0);
  must(counted === total, "the counters must be those of the attempts that are in the output");
}
