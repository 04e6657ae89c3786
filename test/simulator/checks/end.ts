/** What must hold once the faults have stopped, and the jobs have had time to end. */
import { isFinished } from "../../../api/status.ts";
import type { World } from "../world/world.ts";
import { must } from "./ledger.ts";

export function checkEnd({ api, jobs, workers, appMasters }: World): void {
  for (const { uid, status } of api.jobs.values()) {
    const job = jobs.get(uid);
    must(job && isFinished(status.phase), `${uid} must end, but is ${status.phase}: ${status.message}`);
    const reason = status.conditions?.find(({ type }) => type === "Failed")?.reason;
    const expected = job.workload.isDoomed ? "TaskFailed" : undefined;
    must(
      reason === expected,
      `${uid} must ${expected ? "fail by its task" : "succeed"}, but: ${status.message}`,
    );
    must(reason === undefined || !job.output.record, "a job that failed must not have committed");
  }
  const running = [...workers.values(), ...appMasters.values()].filter(({ process }) => process.isAlive);
  must(api.pods.size + running.length === 0, "a finished or deleted job must leave no pod");
}
