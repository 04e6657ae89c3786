/** What the real shells are given in place of the system's log, network and storage. */

import { OUTPUT_NAMES } from "../../../api/names.ts";
import type { Pod } from "../../../operator/core/model.ts";
import type { Log } from "../../../platform/log.ts";
import type { PodEnvironment } from "../../../platform/pod-environment.ts";
import { locatePath, type Update } from "../../../platform/protocol/control.ts";
import { HEARTBEAT_PATH, type Heartbeat } from "../../../platform/protocol/heartbeat.ts";
import type { Call, Transport } from "../../../platform/transport/client.ts";
import { Outage } from "../../../storage/outage/outage.ts";
import type { Storage } from "../../../storage/storage.ts";
import { checkCommitLeave, checkState } from "../checks/appmaster.ts";
import { type Delay, storageOver } from "../world/memory-storage.ts";
import type { Process } from "../world/network.ts";
import type { SimulatedJob, World } from "../world/world.ts";

export const BOOT_MS = 300;

export function environmentOf(
  pod: Pod,
  { machine }: Process,
): Omit<PodEnvironment, "host" | "port" | "scratch" | "launcher"> {
  const { jobUid, epoch, name: slot, uid: podUid } = pod;
  return { controlUrl: "", jobName: jobUid, jobUid, token: "", epoch, slot, podUid, node: machine.name };
}

export function logOf(world: World, who: string): Log {
  const write = (fields: object, message: string): void =>
    world.note(who, "cause" in fields ? `${message}: ${fields.cause}` : message);
  return { info: write, warn: write, error: write };
}

/** Messages are passed as they are, so that a seed costs no parsing. A pod's address is its uid. */
export function transportOf(world: World, job: SimulatedJob, from: Process): Transport {
  const send = ({ url, body, timeoutMs }: Call): Promise<unknown> => {
    if (url.endsWith(HEARTBEAT_PATH)) {
      const pod = world.appMasters.get(url.slice(0, -HEARTBEAT_PATH.length));
      const serve = (): unknown => pod?.appMaster.onHeartbeat(body as Heartbeat);
      return world.network.request({ from, to: pod?.process, timeoutMs, serve });
    }
    const { control, process: to } = world.operator;
    if (url === locatePath(job.uid)) {
      const serve = async (): Promise<unknown> => ({ appMaster: await control.locate(job.uid) });
      return world.network.request({ from, to, timeoutMs, serve });
    }
    const { state } = body as Update;
    checkState(world, job, state);
    // No rule reads the framework's counters, and copying them into each status would be a third of a seed's time.
    if (state.progress)
      state.progress = {
        ...state.progress,
        counters: state.progress.counters.filter(([group]) => group === "user"),
        durations: job.workload.spec.checkpoint ? state.progress.durations : [],
      };
    return world.network.request({
      from,
      to,
      timeoutMs,
      serve: () => control.update(job.uid, body as Update),
    });
  };
  return <Reply>(_schema: unknown, call: Call) => send(call) as Promise<Reply>;
}

export function storageOf(world: World, job: SimulatedJob, pod: Pod, process: Process): Storage {
  const { random, clock, storageTrouble: trouble } = world;
  const halfWayMs = (): number =>
    Math.max(trouble.stalledUntilMs - clock.nowMs, 0) + random.between(1, world.scenario.storageMs / 2);
  const halfWay = <Result>(act: () => Result): Promise<Result> =>
    new Promise((resolve, reject) => {
      process.after(halfWayMs(), () => {
        try {
          if (trouble.odds > 0 && random.chance(trouble.odds)) throw new Outage("The storage is away.");
          resolve(act());
        } catch (error) {
          reject(error);
        }
      });
    });
  const delay: Delay = (act) => halfWay(act).then((result) => halfWay(() => result));
  const onWrite = (path: string, content: string): string => {
    if (path.includes(`/${OUTPUT_NAMES.commits}/`)) checkCommitLeave(world, job, pod.epoch);
    // Nothing reads these again in a job without faults, and they would count as the AppMaster's memory.
    const isUnread = job.workload.bulkShuffle !== undefined && /journal|report/.test(path);
    return isUnread ? "" : content;
  };
  return storageOver(job.files, delay, { onWrite });
}
