import { Controller } from "../../../operator/controller.ts";
import { CronController } from "../../../operator/cron/cron-controller.ts";
import { NO_METRICS } from "../../../operator/observers.ts";
import { ControlService } from "../../../platform/control/service.ts";
import { checkDecision } from "../checks/operator.ts";
import { Process } from "../world/network.ts";
import type { World } from "../world/world.ts";
import { SimulatedCluster } from "./cluster.ts";
import { logOf } from "./wiring.ts";

const DEADLINES = { faultSeconds: 300, startSeconds: 900, queueSeconds: 86_400, storageSeconds: 900 };

/** One term of leadership of the real controller. The election is modelled, as the gap between two terms. */
export class Operator {
  readonly process: Process;
  readonly control: ControlService;

  constructor(world: World) {
    this.process = new Process(world.clock, world.controlPlane);
    const cluster = new SimulatedCluster(world, this.process);
    const schedules = new CronController({ cluster, clock: this.process, log: logOf(world, "operator") });
    const controller = new Controller({
      cluster,
      schedules,
      clock: this.process,
      policy: { image: "runtime", deadlines: DEADLINES },
      caps: world.scenario.caps,
      metrics: NO_METRICS,
      log: logOf(world, "operator"),
      onDecision: (facts, decision) => checkDecision(world, facts, decision),
    });
    this.control = new ControlService(this.process, controller, world.scenario.holdMs);
    const term = new AbortController().signal;
    void controller.run(term).then(() => schedules.run(term));
  }
}
