/** Which starved jobs go back to the queue, so that jobs never hold each other's room for good. */
import type { Turn } from "../core/model.ts";
import { type Contender, nameFor, roomOf, roomsOf } from "./contender.ts";

/** A quota takes a moment to notice that a pod has gone. */
const SETTLE_MS = 2000;
/** After this long, the first in line may be a job that will never fit, and has to let the others try. */
const STEP_ASIDE_MS = 120_000;

/** `jobs` are in order of seniority. In each room, only the most senior starved job keeps its place. */
export function chooseYielders(jobs: readonly Contender[], nowMs: number): Map<string, Turn> {
  const turns = new Map<string, Turn>();
  const heads = new Map<string, Contender>();
  const wanting = countWanting(jobs);
  for (const job of jobs) {
    const { starved } = job;
    if (!starved) continue;
    const room = roomOf(job, starved.of);
    const head = heads.get(room);
    if (!head) heads.set(room, job);
    if (job.isCommitting) continue;
    const waitedMs = nowMs - starved.sinceMs;
    const isInTheWay =
      job.pods > 0 && roomsOf(job).some((own) => (wanting.get(own) ?? 0) > Number(own === room));
    if (head && waitedMs >= SETTLE_MS) {
      const message = `The job went back to the queue, behind ${nameFor(job, head)}. ${starved.message}`;
      turns.set(job.uid, { is: "yield", message, shortage: starved.of, rests: false });
    } else if (isInTheWay && waitedMs >= STEP_ASIDE_MS) {
      const message = `The job went back to the queue, to let others try. ${starved.message}`;
      turns.set(job.uid, { is: "yield", message, shortage: starved.of, rests: true });
    }
  }
  return turns;
}

/** How many jobs wait for each room, in the queue or out of it. */
function countWanting(jobs: readonly Contender[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const job of jobs) {
    const shortage = job.isActive ? job.starved?.of : (job.requeue?.for ?? "Quota");
    if (shortage) counts.set(roomOf(job, shortage), (counts.get(roomOf(job, shortage)) ?? 0) + 1);
  }
  return counts;
}
