/** What must hold once the faults have stopped, and the jobs have had time to end. */
import { isFinished } from "../../../api/status.ts";
import { present } from "../../../platform/assert.ts";
import type { World } from "../world/world.ts";
import { hasCommitted } from "./appmaster.ts";

export function checkEnd(world: World): void {
  const { api, jobs, workers, appMasters } = world;
  for (const { uid, status, spec } of api.jobs.values()) {
    const job = present(jobs.get(uid), "a stored job's workload");
    world.must(isFinished(status.phase), `${uid} must end, but is ${status.phase}: ${status.message}`);
    const reason = status.conditions?.find(({ type }) => type === "Failed")?.reason;
    const expected = job.workload.hasPoison && !spec.map?.maxFailedTasks ? "TaskFailed" : undefined;
    world.must(
      reason === expected,
      `${uid} must ${expected ? "fail by its task" : "succeed"}, but: ${status.message}`,
    );
    world.must(reason === undefined || !hasCommitted(job), "a job that failed must not have committed");
  }
  const running = [...workers.values(), ...appMasters.values()].filter(({ process }) => process.isAlive);
  world.must(api.pods.size + running.length === 0, "a finished or deleted job must leave no pod");
  world.throwIfViolated();
}
