import { AppMaster } from "../../../appmaster/appmaster.ts";
import type { Pod } from "../../../operator/core/model.ts";
import type { Process } from "../world/network.ts";
import type { SimulatedJob, World } from "../world/world.ts";
import { BOOT_MS, environmentOf, logOf, storageOf, transportOf } from "./wiring.ts";

const HISTORY_MS = 60_000;

/** The real AppMaster, from its first call to the operator to its commit. */
export class AppMasterPod {
  readonly pod: Pod;
  readonly process: Process;
  readonly appMaster: AppMaster;

  constructor(world: World, job: SimulatedJob, pod: Pod, process: Process) {
    const storage = storageOf(world, job, pod, process);
    this.pod = pod;
    this.process = process;
    this.appMaster = new AppMaster({
      environment: environmentOf(pod, process),
      clock: process,
      transport: transportOf(world, job, process),
      makeResolver: () => () => storage,
      log: logOf(world, pod.objectName),
      pace: { ...world.scenario.pace, historyMs: HISTORY_MS },
    });
    process.after(BOOT_MS, async () => {
      await this.appMaster.stop(await this.appMaster.serve(pod.uid));
      world.nodes.exit(pod, process, { is: "dead", reason: "exited with code 0" });
    });
  }
}
