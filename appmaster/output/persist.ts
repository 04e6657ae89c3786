import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, JobError, messageOf } from "../../api/job-error.ts";

const WAITS_MS = [100, 200, 400, 800, 1600, 3200];
const DENIED = ["EACCES", "EPERM", "EROFS"];

/** Runs storage work that can be repeated, until it works or has failed for some seconds. */
export async function persist<Result>(
  work: () => Promise<Result>,
  waitsMs: readonly number[] = WAITS_MS,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    const [waitMs, ...later] = waitsMs;
    if (DENIED.includes(codeOf(error) ?? codeOf((error as Error).cause) ?? "")) {
      const advice =
        "The job's user must be able to read its input, and to write and make hard links in its output.";
      throw new JobError("StorageFailed", `${messageOf(error)}. ${advice}`);
    }
    if (error instanceof JobError || waitMs === undefined) throw error;
    await sleep(waitMs);
    return persist(work, later);
  }
}
