import type { PodRole } from "../../../api/names.ts";
import { missingAppMaster } from "../../../operator/core/current-appmaster.ts";
import type { Decision, Facts, Job, PodOrder, PoolKey, Refusal } from "../../../operator/core/model.ts";
import { poolKey } from "../../../operator/core/pod-pools.ts";
import { reconcile } from "../../../operator/core/reconcile.ts";
import { Arbiter } from "../../../operator/sharing/arbiter.ts";
import { Mailbox } from "../../../platform/control/mailbox.ts";
import type { Location, Report, ReportReply } from "../../../platform/protocol/control.ts";
import { checkDecision, checkPodOrder, checkStatusChange } from "../checks/operator.ts";
import { Process } from "../world/network.ts";
import type { World } from "../world/world.ts";
import { OperatorCache } from "./operator-cache.ts";

const HOLD_MS = 2000;
const CALLS_PER_ROUND = 25;
const DEADLINES = { faultSeconds: 300, startSeconds: 900, queueSeconds: 86_400 };

class CallFailed extends Error {}

interface Notes {
  mailbox: Mailbox;
  refusals: Map<PoolKey, Refusal & { atMs: number }>;
  /** When the job is next reconciled. */
  wakeAtMs: number;
}

/** One term of leadership: the real reconciler, arbiter and mailboxes, in a shell shaped like `Controller`. */
export class Operator {
  readonly process: Process;
  readonly #world: World;
  readonly #cache: OperatorCache;
  readonly #arbiter: Arbiter;
  readonly #notes = new Map<string, Notes>();
  readonly #leaderSinceMs: number;

  constructor(world: World) {
    const { api, clock } = world;
    this.#world = world;
    this.#leaderSinceMs = clock.nowMs;
    this.process = new Process(clock, { name: "control-plane", state: "up" });
    this.#arbiter = new Arbiter(world.scenario.caps, {
      podsOf: (uid) => this.#cache.podsOf(uid),
      priorityOf: ({ uid }) => world.jobs.get(uid)?.workload.priority ?? 0,
      onAdmissionChange: (uid) => this.#wake(uid),
    });
    this.#cache = new OperatorCache(world, this.process, (uid) => {
      const job = this.#cache.jobs.get(uid);
      if (job && !this.#arbiter.knows(uid)) this.#arbiter.enter(job);
      this.#wake(uid);
    });
    for (const uid of [...api.pods.keys(), ...api.jobs.keys()]) this.#cache.learn(uid);
    this.process.every(1000, () => this.#arbiter.review(clock.nowMs));
  }

  onReport(jobUid: string, report: Report, respond: (reply: ReportReply) => void): void {
    const mailbox = this.#mailbox(jobUid);
    const reply = (): void => respond(mailbox.reply(report));
    const accept = (): void => {
      if (!mailbox.accept(report, this.#world.clock.nowMs)) return void reply();
      this.#wake(jobUid);
      this.#hold(mailbox, () => mailbox.hasNews(report), reply);
    };
    this.#hold(mailbox, () => mailbox.standing(report) !== "pending", accept);
  }

  onLocate(jobUid: string, respond: (location: Location | undefined) => void): void {
    const mailbox = this.#mailbox(jobUid);
    const reply = (): void => respond(mailbox.appMaster);
    this.#hold(mailbox, () => mailbox.appMaster !== undefined, reply);
  }

  #hold(mailbox: Mailbox, isReady: () => boolean, then: () => void): void {
    if (isReady()) return void then();
    const release = (): unknown => unsubscribe() && this.process.after(0, then);
    const unsubscribe: () => unknown = mailbox.subscribe(() => isReady() && release());
    this.process.after(HOLD_MS, release);
  }

  #mailbox(jobUid: string): Mailbox {
    if (this.#cache.jobs.has(jobUid)) return this.#notesOn(jobUid).mailbox;
    const closed = new Mailbox();
    closed.post({ state: "over" });
    return closed;
  }

  #wake(uid: string, atMs = this.#world.clock.nowMs + 5): void {
    const notes = this.#notesOn(uid);
    if (notes.wakeAtMs <= atMs) return;
    notes.wakeAtMs = atMs;
    this.process.after(atMs - this.#world.clock.nowMs, () => {
      if (notes.wakeAtMs !== atMs) return;
      notes.wakeAtMs = Number.POSITIVE_INFINITY;
      try {
        this.#wake(uid, this.#handle(uid, notes));
      } catch (error) {
        if (!(error instanceof CallFailed)) throw error;
        this.#wake(uid, this.#world.clock.nowMs + 500);
      }
    });
  }

  #handle(uid: string, notes: Notes): number {
    const { api, clock } = this.#world;
    const job = this.#cache.jobs.get(uid);
    if (!job) return this.#forget(uid, notes);
    const missing = missingAppMaster(job, this.#cache.podsOf(uid));
    if (missing) this.#call(() => api.podNamed(uid, missing)?.uid);

    const decision = this.#decide(job, notes);
    if (!this.#writeStatus(job, decision)) return clock.nowMs + 1000;
    notes.mailbox.post(decision.notice);
    if (decision.notice.state !== "active") notes.refusals.clear();
    for (const { reason, message } of decision.events) this.#world.note(uid, `${reason}: ${message}`);
    for (const { pod, force } of decision.remove.slice(0, CALLS_PER_ROUND)) {
      this.#deletePod(pod.uid, force);
    }
    const wasRefused = this.#createPods(job, decision.create, notes);
    if (decision.deleteJob) this.#call(() => void api.dropJob(uid));
    return wasRefused ? clock.nowMs + 5 : decision.wakeAtMs;
  }

  #decide(job: Job, { mailbox, refusals }: Notes): Decision {
    const { nowMs } = this.#world.clock;
    this.#arbiter.enter(job);
    const facts: Facts = {
      job,
      pods: this.#cache.podsOf(job.uid),
      heard: mailbox.latest,
      refusals,
      problem: undefined,
      admission: this.#arbiter.admissionOf(job.uid, nowMs),
      policy: { image: "runtime", deadlines: DEADLINES },
      leaderSinceMs: this.#leaderSinceMs,
      nowMs,
    };
    const decision = reconcile(facts);
    checkDecision(facts, decision);
    this.#arbiter.propose(job, decision.status);
    return decision;
  }

  #writeStatus(job: Job, { status }: Decision): boolean {
    const { api } = this.#world;
    if (JSON.stringify(status) === JSON.stringify(job.status)) return true;
    const isFresh = api.jobs.get(job.uid)?.resourceVersion === job.resourceVersion;
    this.#call(() => {
      if (isFresh) checkStatusChange(this.#world, job, status);
      return isFresh ? api.putJob({ ...job, status }).uid : job.uid;
    });
    return isFresh;
  }

  #createPods(job: Job, orders: PodOrder[], { mailbox, refusals }: Notes): boolean {
    const { api, clock, nodes } = this.#world;
    const refused = new Set<PodRole>();
    for (const order of orders.slice(0, CALLS_PER_ROUND)) {
      if (refused.has(order.role) || refused.has("appmaster")) continue;
      if (nodes.hasQuota(job.namespace)) {
        const create = (): string => {
          checkPodOrder(this.#world, job, order);
          return nodes.create(job, order, mailbox.latest?.state.avoidNodes ?? []).uid;
        };
        if (!order.isTrial) this.#call(() => api.podNamed(job.uid, order.name)?.uid ?? create());
        refusals.delete(poolKey(order));
      } else {
        refusals.set(poolKey(order), { kind: "Quota", atMs: clock.nowMs, message: "waits for quota." });
        refused.add(order.role);
      }
    }
    return refused.size > 0;
  }

  #forget(uid: string, { mailbox }: Notes): number {
    mailbox.post({ state: "over" });
    this.#arbiter.forget(uid);
    for (const pod of this.#cache.podsOf(uid).filter(({ goneByMs }) => goneByMs === undefined)) {
      this.#deletePod(pod.uid, false);
    }
    return Number.POSITIVE_INFINITY;
  }

  #deletePod(uid: string, force: boolean): void {
    this.#call(() => {
      this.#world.nodes.delete(uid, force);
      return uid;
    });
  }

  /** A call may fail before it takes effect, or after. If it works, the object that it names is learnt. */
  #call(act: () => string | undefined): void {
    const { api, apiTrouble, clock, random } = this.#world;
    if (clock.nowMs < api.downUntilMs || random.chance(apiTrouble.odds)) throw new CallFailed();
    const uid = act();
    if (random.chance(apiTrouble.odds)) throw new CallFailed();
    if (uid) this.#cache.learn(uid);
  }

  #notesOn(uid: string): Notes {
    const notes = this.#notes.get(uid) ?? {
      mailbox: new Mailbox(),
      refusals: new Map(),
      wakeAtMs: Number.POSITIVE_INFINITY,
    };
    this.#notes.set(uid, notes);
    return notes;
  }
}
