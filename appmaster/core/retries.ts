import { clip } from "../../api/limits.ts";
import type { AttemptRef, TaskFailure } from "../../platform/protocol/task.ts";
import type { Job } from "./job.ts";
import { describeTask, type Task } from "./model.ts";
import { abandon } from "./results.ts";

/** Counts a failed attempt against its task and its node, and decides whether the job goes on. */
export function acceptFailure(
  job: Job,
  task: Task,
  ref: AttemptRef,
  node: string,
  failure: TaskFailure,
): void {
  const { maxFailedTasks, policy } = job.setup;
  task.failures.push({ attemptId: ref.id, node });
  job.tasks[task.role].attemptCounts.failed++;
  job.nodes.blame(node, task);
  job.lastFailure = clip(`Attempt ${ref.number} of ${describeTask(task)} failed: ${failure.message}`);
  job.note(job.lastFailure, ref);

  const count = task.failures.length;
  if (failure.fatal !== undefined) job.fail({ reason: failure.fatal, message: failure.message });
  else if (count < policy[task.role].maxAttempts) return;
  else if (task.role === "map" && job.abandonedMaps < maxFailedTasks) abandon(job, task);
  else {
    const times = count === 1 ? "failed" : `failed ${count} times, the last time with`;
    const beyond =
      task.role === "map" && maxFailedTasks > 0 ? `\nThat is one more than map.maxFailedTasks.` : "";
    job.fail({
      reason: "TaskFailed",
      message: `The ${describeTask(task)} ${times}: ${failure.message}${beyond}`,
    });
  }
}
