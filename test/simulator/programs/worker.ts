import type { Pod } from "../../../operator/core/model.ts";
import { CONTROL_TIMEOUT_MS, type Location } from "../../../platform/protocol/control.ts";
import { MAX_HOLD_MS, type Orders } from "../../../platform/protocol/heartbeat.ts";
import type { Outcome } from "../../../platform/protocol/task.ts";
import { Session } from "../../../worker/supervisor/session.ts";
import { checkOrders } from "../checks/worker.ts";
import { Poll, type Process } from "../world/network.ts";
import type { SimulatedJob, World } from "../world/world.ts";
import { Task } from "./task.ts";

/** The real session, in a shell shaped like the supervisor. */
export class Worker {
  readonly world: World;
  readonly job: SimulatedJob;
  readonly pod: Pod;
  readonly process: Process;
  readonly session: Session;
  readonly poll: Poll;
  /** The attempts whose map outputs it can serve. */
  readonly outputs = new Set<string>();
  /** How many times as long as usual its tasks take. */
  slowness = 1;
  task: Task | undefined;
  obeyedEpoch = 0;
  #appMasterUrl: string | undefined;
  #isLocating = false;

  constructor(world: World, job: SimulatedJob, pod: Pod, process: Process) {
    this.world = world;
    this.job = job;
    this.pod = pod;
    this.process = process;
    this.session = new Session({ slot: pod.name, podUid: pod.uid, node: process.machine.name, url: pod.uid });
    this.poll = new Poll(process, (settle) => this.#sendHeartbeat(settle));
    process.after(300, () => this.#locate());
  }

  finish(outcome: Outcome): void {
    this.task = undefined;
    this.session.finish(outcome);
    this.poll.poke();
  }

  #sendHeartbeat(settle: (act: () => boolean) => void): void {
    const appMaster = this.world.appMasters.get(this.#appMasterUrl ?? "");
    if (this.task) this.session.update({ fraction: this.task.fraction });
    const heartbeat = this.session.heartbeat();
    this.world.network.request<Orders>({
      from: this.process,
      to: appMaster?.process,
      timeoutMs: MAX_HOLD_MS + 3000,
      serve: (respond) => appMaster?.onHeartbeat(heartbeat, respond),
      onReply: (orders) =>
        settle(() => {
          if (orders) this.#obey(orders);
          else this.#locate();
          return orders !== undefined;
        }),
    });
  }

  #obey(given: Orders): void {
    const orders = this.job.workload.bulkShuffle?.absorb(given) ?? given;
    const steps = this.session.obey(orders);
    if (!steps) return;
    checkOrders(this, orders, steps);
    if (orders.unattended) this.#locate();
    if (steps.kill) this.task = undefined;
    if (steps.start) {
      this.task = new Task(this, steps.start);
      this.task.start();
    }
    this.task?.learn(steps.catalog, orders.catalog.from);
  }

  #locate(): void {
    const { network, operator } = this.world;
    if (this.#isLocating) return;
    this.#isLocating = true;
    network.request<Location>({
      from: this.process,
      to: operator.process,
      timeoutMs: CONTROL_TIMEOUT_MS,
      serve: (respond) => operator.onLocate(this.job.uid, respond),
      onReply: (location) => {
        this.#isLocating = false;
        if (location && this.session.follow(location.epoch) && location.url !== this.#appMasterUrl) {
          this.#appMasterUrl = location.url;
          this.poll.poke();
        }
        if (!this.#appMasterUrl) this.process.after(500, () => this.#locate());
      },
    });
  }
}
