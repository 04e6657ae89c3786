import type { Effect, Event, JournalEntry } from "../../../appmaster/core/events.ts";
import { JobMachine, TICK_MS } from "../../../appmaster/core/machine.ts";
import { policyOf } from "../../../appmaster/planning/plan.ts";
import type { Pod } from "../../../operator/core/model.ts";
import {
  CONTROL_TIMEOUT_MS,
  type JobState,
  type ReportReply,
  type View,
} from "../../../platform/protocol/control.ts";
import type { Heartbeat, Orders } from "../../../platform/protocol/heartbeat.ts";
import type { StagedPart } from "../../../platform/protocol/task.ts";
import { checkCommit, checkReport } from "../checks/appmaster.ts";
import { Poll, type Process } from "../world/network.ts";
import type { SimulatedJob, World } from "../world/world.ts";

const JOURNAL_BATCH_MS = 500;

/** The real core, in a shell shaped like `JobRun`. Each piece of storage work takes time, in which it can die. */
export class AppMaster {
  readonly pod: Pod;
  readonly process: Process;
  readonly #world: World;
  readonly #job: SimulatedJob;
  readonly #poll: Poll;
  readonly #requests = new Map<number, (orders: Orders | undefined) => void>();
  readonly #unwritten: JournalEntry[] = [];
  #nextRequestId = 0;
  #seq = 0;
  #revision: string | undefined;
  #view: View | undefined;
  #machine: JobMachine | undefined;
  #ending: JobState | undefined;

  constructor(world: World, job: SimulatedJob, pod: Pod, process: Process) {
    this.pod = pod;
    this.process = process;
    this.#world = world;
    this.#job = job;
    this.#poll = new Poll(process, (settle) => this.#sendReport(settle));
    process.after(300, () => this.#poll.poke());
  }

  get state(): JobState {
    return this.#ending ?? this.#machine?.state ?? { stage: "planning" };
  }

  onHeartbeat(heartbeat: Heartbeat, respond: (orders: Orders | undefined) => void): void {
    if (!this.#machine) return void respond(undefined);
    const requestId = this.#nextRequestId++;
    this.#job.ledger.heartbeats++;
    this.#requests.set(requestId, respond);
    this.#step({ type: "heartbeat", requestId, heartbeat });
  }

  #sendReport(settle: (act: () => boolean) => void): void {
    const { network, operator } = this.#world;
    const { epoch, uid: podUid, jobUid } = this.pod;
    const report = {
      epoch,
      podUid,
      seq: ++this.#seq,
      url: podUid,
      revision: this.#revision,
      state: this.state,
    };
    checkReport(this.#job, report.state);
    network.request<ReportReply>({
      from: this.process,
      to: operator.process,
      timeoutMs: CONTROL_TIMEOUT_MS,
      serve: (respond) => operator.onReport(jobUid, report, respond),
      onReply: (reply) => settle(() => this.#hear(reply)),
    });
  }

  #hear(reply: ReportReply | undefined): boolean {
    if (reply?.standing === "current") {
      if (!this.#view) this.#withStorage(() => this.#begin());
      this.#revision = reply.revision;
      this.#view = reply.view;
      this.#step({ type: "view", view: reply.view });
    } else if (reply && reply.standing !== "pending") {
      this.#flushJournal();
      this.#world.nodes.exit(this.pod, this.process, { is: "dead", reason: "exited with code 0" });
    }
    return reply !== undefined;
  }

  #begin(): void {
    if (!this.#view || this.#finishOwnCommit()) return;
    const { workload, output, uid } = this.#job;
    const { epoch } = this.pod;
    const { splitBytes, reducers, spec } = workload;
    const machine = new JobMachine({
      epoch,
      planId: uid,
      splitBytes,
      reducers,
      warnings: [],
      ...policyOf(spec, splitBytes.length),
    });
    for (const entry of output.journals.slice(0, epoch).flat()) {
      machine.step({ type: "replay", entry }, this.#world.clock.nowMs);
    }
    this.#machine = machine;
    this.#step({ type: "view", view: this.#view });
    this.process.every(TICK_MS, () => this.#step({ type: "tick" }));
  }

  #step(event: Event): void {
    for (const effect of this.#machine?.step(event, this.#world.clock.nowMs) ?? []) this.#perform(effect);
  }

  #perform(effect: Effect): void {
    switch (effect.type) {
      case "reply":
        this.#requests.get(effect.requestId)?.(effect.orders);
        this.#requests.delete(effect.requestId);
        break;
      case "journal":
        if (this.#unwritten.push(effect.entry) === 1)
          this.process.after(JOURNAL_BATCH_MS, () => this.#flushJournal());
        break;
      case "report":
        this.#poll.poke();
        break;
      case "seal":
        this.#withStorage(() => {
          this.#flushJournal();
          this.#step({ type: "sealed" });
        });
        break;
      case "commit":
        this.#withStorage(() => this.#commit(effect.parts));
        break;
      case "fail":
        this.#withStorage(() => {
          if (!this.#finishOwnCommit()) this.#end({ stage: "failed", pods: [], failure: effect.failure });
        });
        break;
      case "note":
        this.#world.note(this.pod.name, effect.message);
        break;
    }
  }

  #flushJournal(): void {
    this.#job.output.journalOf(this.pod.epoch).push(...this.#unwritten.splice(0));
  }

  #commit(parts: StagedPart[]): void {
    const { output } = this.#job;
    if (!this.#machine) return;
    const record = { parts, progress: this.#machine.progress };
    checkCommit(this.#job, this.pod.epoch, record);
    output.record ??= record;
    this.#finishOwnCommit();
  }

  #finishOwnCommit(): boolean {
    const { output } = this.#job;
    const { record } = output;
    if (!record || this.#view?.commit === "withheld") return false;
    this.#withStorage(() => {
      output.isPublished = true;
      this.#end({ stage: "succeeded", pods: [], progress: record.progress });
    });
    return true;
  }

  #end(state: JobState): void {
    this.#world.note(this.pod.name, state.stage);
    this.#ending = state;
    this.#poll.poke();
  }

  #withStorage(work: () => void): void {
    this.process.after(this.#world.random.between(10, this.#world.scenario.storageMs), work);
  }
}
