import { ROLES } from "../../api/names.ts";
import type { JobState, Progress } from "../../platform/protocol/control.ts";
import type { Effect, Event, Handover, JobSetup } from "./events.ts";
import { answer, hearHeartbeat } from "./heartbeats.ts";
import { type Chronicle, chronicleOf } from "./history.ts";
import { Job } from "./job.ts";
import { replay } from "./outcomes.ts";
import { pardonNodesIfStuck } from "./pardon.ts";
import { planPods } from "./pod-requests.ts";
import { makeRoom } from "./preemption.ts";
import { assignTasks } from "./scheduling.ts";
import { speculate } from "./speculation.ts";
import { progressOf, starvedOf, summarize } from "./summary.ts";
import { hearView } from "./workers.ts";

/** How often the shell should send a tick. Nothing on a job's critical path waits for one. */
export const TICK_MS = 250;

/**
 * The AppMaster's decisions, with no I/O and no clock: events go in, and effects come out. A heartbeat costs
 * constant time; the passes over all workers run on ticks, and when the kind of demand changes.
 */
export class JobMachine {
  readonly #job: Job;
  #demandSeen = "";
  #stateReported = "";

  constructor(setup: JobSetup) {
    this.#job = new Job(setup);
  }

  get state(): JobState {
    return summarize(this.#job);
  }

  get progress(): Progress {
    return progressOf(this.#job);
  }

  get chronicle(): Chronicle {
    return chronicleOf(this.#job);
  }

  /** What each map of a survey found. One that was given up found nothing. */
  get findings(): (string | undefined)[] {
    return this.#job.tasks.map.tasks.map(({ result }) => result?.finding);
  }

  get handover(): Handover {
    const { workers, nextSerial } = this.#job;
    return { pods: [...workers.values()].map(({ slot, role }) => ({ slot, role })), nextSerial };
  }

  step(event: Event, nowMs: number): Effect[] {
    const job = this.#job;
    job.nowMs = nowMs;
    this.#hear(event);
    // What comes of a replay is kept until the first view.
    if (!job.view) return [];
    this.#schedule(event.type !== "heartbeat");
    this.#advance();
    for (const worker of event.type === "tick" ? job.workers.values() : job.touched) answer(job, worker);
    job.touched.clear();
    this.#report();
    return job.effects.splice(0);
  }

  #hear(event: Event): void {
    const job = this.#job;
    switch (event.type) {
      case "replay":
        replay(job, event.entry);
        break;
      case "view":
        hearView(job, event.view);
        break;
      case "heartbeat":
        hearHeartbeat(job, event.requestId, event.heartbeat);
        break;
      case "tick":
        if (job.stage === "running") speculate(job);
        break;
      case "sealed":
        if (job.stage === "sealing") job.stage = "ready";
        break;
      case "abort":
        job.fail(event.failure);
        break;
    }
  }

  #schedule(isDue: boolean): void {
    const job = this.#job;
    if (job.stage !== "running" || job.isComplete || job.awaited.size > 0 || !job.view) return;
    assignTasks(job);
    const demand = `${job.demand("map") > 0} ${job.demand("reduce") > 0}`;
    if (!isDue && !job.podsChanged && demand === this.#demandSeen) return;
    this.#demandSeen = demand;
    pardonNodesIfStuck(job);
    planPods(job, job.view);
    makeRoom(job, job.view);
    assignTasks(job);
  }

  #advance(): void {
    const job = this.#job;
    if (job.stage === "running" && job.isComplete) {
      job.stage = "sealing";
      job.effects.push({ type: "seal" });
    }
    if (job.stage === "ready" && job.view?.commit === "granted") {
      job.stage = "committing";
      const tasks = ROLES.flatMap((role) => job.tasks[role].tasks);
      job.effects.push({ type: "commit", parts: tasks.flatMap((task) => task.result?.parts ?? []) });
    }
  }

  #report(): void {
    const job = this.#job;
    const state = `${job.stage} ${starvedOf(job)}`;
    if (job.podsChanged || state !== this.#stateReported) job.effects.push({ type: "report" });
    job.podsChanged = false;
    this.#stateReported = state;
  }
}
