/** What to make of reducers that cannot get a map's output. */
import type { FetchTrouble } from "../../platform/protocol/heartbeat.ts";
import { chargeLoss } from "./attempts.ts";
import type { Job } from "./job.ts";
import type { Attempt, Worker } from "./model.ts";
import { loseOutput } from "./results.ts";
import { loseWorker } from "./workers.ts";

/** With the fetcher's rests, these are about four seconds and half a minute. */
const FAILURES_WITH_WITNESSES = 5;
const FAILURES_ALONE = 12;
const MAX_LONE_ACCUSATIONS = 2;

export function hearTrouble(job: Job, reducer: Attempt, trouble: FetchTrouble): void {
  for (const { map, attempt } of trouble.damaged) {
    const task = job.tasks.map.tasks[map];
    if (!task?.holder || task.result?.attemptId !== attempt) continue;
    const why = `its output on ${task.holder.slot} was missing or damaged`;
    job.note(`map task ${map} runs again: ${why}`, task);
    chargeLoss(job, task, why);
    loseOutput(job, task);
  }
  reducer.unreachable = trouble.unreachable;
  for (const { slot, failures } of trouble.unreachable) {
    const host = job.workers.get(slot);
    if (host && job.shuffling.has(reducer) && failures >= FAILURES_WITH_WITNESSES)
      judge(job, reducer, host, failures);
  }
}

function judge(job: Job, reducer: Attempt, host: Worker, failures: number): void {
  const witnesses = [...job.shuffling].filter(({ unreachable }) =>
    unreachable.some(({ slot }) => slot === host.slot),
  );
  if (witnesses.length * 2 < job.shuffling.size && failures < FAILURES_ALONE) return;
  // A reducer that alone finds fault with one host after another is itself the one that is cut off.
  if (witnesses.length === 1 && ++reducer.worker.accusations > MAX_LONE_ACCUSATIONS) {
    loseWorker(job, reducer.worker, "could not reach other pods");
  } else {
    loseWorker(job, host, "could not be reached by reducers");
  }
}
