/** What Python is told of an attempt, and of where its packages go. */
import { homedir } from "node:os";
import { join } from "node:path";
import { DEFAULT_BATCH_SIZE } from "../../../api/defaults.ts";
import { ownLauncher } from "../../../platform/shortage.ts";
import type { Attempt } from "../../attempt/attempt.ts";
import { retryWaitsMs } from "../../attempt/call-pacer.ts";
import { originOf } from "../../input/read-split.ts";

/** What such a line names can change while the line stays the same. */
const NAMES_FILES =
  /^\s*(?:[./]|-[rcef]|--(?:requirement|constraint|editable|find-links))|file:|\.(?:whl|zip|tar\.gz)\s*$/;

/** As `Settings` in `attempt.py` has them. */
export function settingsOf(attempt: Attempt): object {
  const { config, assignment } = attempt;
  const { role, params } = attempt.context;
  // Not `ctx.task`, since reading that counts as the module's use of it.
  const { id, index, number } = assignment.attempt;
  const isShuffled = role === "map" && config.reducers > 0;
  return {
    role,
    task: { id, index, attempt: number },
    step: config.step,
    params,
    counters: Object.fromEntries(config.counters.map(([step, values]) => [step, Object.fromEntries(values)])),
    input: role === "map" ? { ...originOf(attempt), offset: assignment.pieces[0]?.start ?? 0 } : null,
    broadcasts: [...new Set(assignment.broadcasts.map((each) => each.name))],
    canWrite: !isShuffled,
    // A sample of keys is taken before they are combined.
    shufflesTo: isShuffled && !config.question ? config.reducers : 0,
    groupBy: config.sort.groupBy,
    batchSize: config.batchSize ?? DEFAULT_BATCH_SIZE,
    concurrency: config.concurrency,
    retryWaitsMs: retryWaitsMs(config.callAttempts),
    isPaced: config.callsPerSecond !== undefined,
    skipsRecords: config.maxBadRecords > 0,
  };
}

/** On one machine, packages outlive the job. */
export function packageShelfOf(requirements: readonly string[], scratch: string): string {
  const isCached = ownLauncher() === "local" && !requirements.some((line) => NAMES_FILES.test(line));
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
  return isCached ? join(cache, "mapreduce", "python") : join(scratch, "python-packages");
}
