import type { JobState, Progress } from "../../platform/protocol/control.ts";
import { type Chronicle, chronicleOf } from "./chronicle.ts";
import type { Effect, Event, JobSetup } from "./events.ts";
import { finishCopyingIfDone, startCopyingIfDue } from "./rules/copies.ts";
import { demandOf, runnableStages } from "./rules/demand.ts";
import { admitPods, replay } from "./rules/failover.ts";
import { advance, isComplete, planFirstGroup } from "./rules/groups.ts";
import { hearHeartbeat } from "./rules/heartbeats.ts";
import { answer } from "./rules/orders.ts";
import { planPods } from "./rules/pod-requests.ts";
import { hearView, SHORT_SILENCE_MS } from "./rules/pods.ts";
import { makeRoom } from "./rules/preemption.ts";
import { endLookup, hearFound } from "./rules/reuse.ts";
import { assignTasks } from "./rules/scheduling.ts";
import { speculate } from "./rules/speculation.ts";
import { resetBlocklistIfStuck, starvedOf } from "./rules/starvation.ts";
import { awaitsUploads } from "./rules/uploads.ts";
import { Job } from "./state/job.ts";
import { progressOf, summarize } from "./summary.ts";

/**
 * The AppMaster's decisions, with no I/O and no clock: events go in, and effects come out. A heartbeat costs
 * constant time; the passes over all pods run on ticks, and when the kind of demand changes.
 */
export class JobMachine {
  readonly #job: Job;
  #demandSeen = "";
  #stateTold = "";

  constructor(setup: JobSetup) {
    this.#job = new Job(setup);
    planFirstGroup(this.#job);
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

  /** The id of the group that was planned last. */
  get group(): string | undefined {
    return this.#job.graph.current?.id;
  }

  step(event: Event, nowMs: number): Effect[] {
    const job = this.#job;
    job.nowMs = nowMs;
    this.#hear(event);
    // What comes of a replay is kept until the first view.
    if (!job.operator.view) return [];
    if (job.phase === "running" && !this.#awaitsPods) this.#schedule(event.type !== "heartbeat");
    this.#finish();
    for (const pod of event.type === "tick" ? job.pods.all : [...job.pods.touched]) answer(job, pod);
    job.pods.touched.clear();
    this.#tell();
    return job.effects.splice(0);
  }

  /**
   * A successor whose journal holds every result has no use for its predecessor's pods. Under a checkpoint they hold
   * little that is not stored, so those that are slow to answer do not hold up the rest. Pods find a
   * successor through the operator, so they are not slow while that is away.
   */
  get #awaitsPods(): boolean {
    const { pods, graph, setup, operator } = this.#job;
    if (setup.checkpoint && operator.heardAtMs - operator.attendedSinceMs >= SHORT_SILENCE_MS) return false;
    return pods.awaited.size > 0 && !graph.current?.isConcluded;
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
        this.#tick();
        break;
      case "found":
        hearFound(job, event);
        break;
      case "lookedUp":
        endLookup(job, job.graph.stage(event.stage));
        break;
      case "sealed":
        if (job.phase === "sealing") job.phase = "ready";
        break;
      case "abort":
        job.fail(event.failure);
        break;
    }
  }

  #tick(): void {
    const job = this.#job;
    if (job.phase !== "running") return;
    speculate(job);
    finishCopyingIfDone(job);
    startCopyingIfDue(job);
    // The tasks that needed a lost output may since have done without it.
    job.graph.isStale ||= job.graph.isRemaking;
  }

  #schedule(isDue: boolean): void {
    const job = this.#job;
    const { view } = job.operator;
    admitPods(job);
    advance(job);
    if (!view || job.phase !== "running" || isComplete(job)) return;
    assignTasks(job);
    const short = runnableStages(job).filter((stage) => demandOf(job, stage) > 0);
    const demand = short.map(({ id }) => id).join();
    if (!isDue && !job.pods.hasChanged && demand === this.#demandSeen) return;
    this.#demandSeen = demand;
    resetBlocklistIfStuck(job);
    planPods(job, view);
    makeRoom(job);
    advance(job);
    assignTasks(job);
  }

  #finish(): void {
    const job = this.#job;
    if (job.phase === "running" && isComplete(job)) this.#sealOnceUploaded();
    if (job.phase === "ready" && job.operator.view?.commit === "granted") {
      job.phase = "committing";
      const results = job.graph.stages.flatMap(({ tasks }) => tasks.map(({ result }) => result));
      job.effects.push({ type: "commit", parts: results.flatMap((result) => result?.parts ?? []) });
    }
  }

  #sealOnceUploaded(): void {
    const job = this.#job;
    if (awaitsUploads(job)) {
      // They may be told to drop what is left.
      for (const pod of job.pods.all) job.pods.touched.add(pod);
      return;
    }
    job.phase = "sealing";
    job.effects.push({ type: "seal", results: [...job.reuse.results] });
  }

  #tell(): void {
    const job = this.#job;
    const state = `${job.phase} ${starvedOf(job)}`;
    if (job.pods.hasChanged || state !== this.#stateTold) job.effects.push({ type: "update" });
    job.pods.hasChanged = false;
    this.#stateTold = state;
  }
}
