/** What must hold of every attempt that a worker starts. */
import type { Launch } from "../../../worker/supervisor/executor.ts";
import type { Worker } from "../programs/worker.ts";

/** A backup may start while the news of its twin's success is on its way. */
const NEWS_MS = 100;

export function checkLaunch(worker: Worker, { assignment: { attempt }, group }: Launch): void {
  const { world, job } = worker;
  const epoch = Number(attempt.id.split("-").at(-2));
  world.must(epoch >= worker.epoch, "a worker must refuse an older epoch");
  worker.epoch = epoch;
  const hasRun = worker.attempts.has(attempt.id) || worker.outputs.has(attempt.id);
  world.must(!hasRun, "an attempt must start only once");
  world.must(worker.attempts.size < group.tasksPerPod[attempt.role], "tasksPerPod must cap a pod's attempts");
  if (!world.scenario.keepsWorkers || attempt.isRestore) return;
  const succeededAtMs = job.ledger.succeededAtMs(attempt) ?? Number.POSITIVE_INFINITY;
  world.must(
    world.clock.nowMs < succeededAtMs + NEWS_MS,
    "a finished task whose pod lives must not run again",
  );
}
