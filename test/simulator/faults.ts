/** Each fault strikes once, and mends itself within `LONGEST_FAULT_MS`. */
import type { Role } from "../../api/names.ts";
import type { PodState } from "../../operator/core/model.ts";
import { OUTPUT } from "./model/workload.ts";
import type { AppMasterPod } from "./programs/appmaster.ts";
import { Operator } from "./programs/operator.ts";
import type { Worker } from "./programs/worker.ts";
import type { World } from "./world/world.ts";

export const LONGEST_FAULT_MS = 100_000;
/** A leader that cannot renew its Lease for this long steps down. */
const RENEW_DEADLINE_MS = 10_000;
const CRASHED: PodState = { is: "dead", reason: "exited with code 1" };

/** Returns what it struck, if it found anything. */
type Fault = (world: World) => string | undefined;

export const FAULTS = {
  crashAppMaster: (world) =>
    strike(world, world.appMasters, ({ pod, process }) => world.nodes.exit(pod, process, CRASHED)),
  evictAppMaster: (world) =>
    strike(world, world.appMasters, ({ pod }) => world.nodes.delete(pod.uid, world.random.chance(0.5))),
  crashWorker: (world) =>
    strike(world, world.workers, ({ pod, process }) => world.nodes.exit(pod, process, CRASHED)),
  evictWorker: (world) =>
    strike(world, world.workers, ({ pod }) => world.nodes.delete(pod.uid, world.random.chance(0.5))),
  damageOutputs: (world) => strike(world, world.workers, ({ outputs }) => outputs.clear()),
  damageCopies: (world) =>
    editJob(world, (uid) => {
      const files = world.jobs.get(uid)?.files;
      for (const { path } of files?.list(`${OUTPUT}/_temporary/${uid}/copies`) ?? [])
        if (world.random.chance(0.5)) files?.remove(path);
    }),
  damageCheckpoint: (world) =>
    editJob(world, (uid) => {
      const files = world.jobs.get(uid)?.files;
      for (const { path } of files?.list(`${OUTPUT}/_checkpoint/_results`) ?? [])
        if (world.random.chance(0.5)) files?.remove(path);
    }),
  slowWorker: (world) =>
    strike(world, world.workers, (worker) => {
      worker.slowness = 10;
      world.clock.after(LONGEST_FAULT_MS, () => Object.assign(worker, { slowness: 1 }));
    }),
  stopNode: (world) => failNode(world, "off"),
  cutNode: (world) => failNode(world, "cut"),

  partitionOneWay: (world) => {
    const { random, network } = world;
    const machines = [world.controlPlane, ...world.nodes.all];
    const from = random.pick(machines);
    const to = random.pick(machines.filter((other) => other !== from));
    if (!from || !to) return undefined;
    const blockage = { from, to, sparesReplies: random.chance(0.5) };
    network.blockages.add(blockage);
    return `from ${from.name} to ${to.name} ${mendLater(world, () => network.blockages.delete(blockage))}`;
  },

  restartOperator: (world) => replaceOperator(world, world.random.between(0, 40_000)),

  stopApiServer: (world) => {
    const downMs = world.random.between(1000, 40_000);
    world.api.downUntilMs = Math.max(world.api.downUntilMs, world.clock.nowMs + downMs);
    if (downMs > RENEW_DEADLINE_MS) world.clock.after(RENEW_DEADLINE_MS, () => replaceOperator(world, 0));
    return `for ${downMs} ms`;
  },

  upsetApiServer: (world) => {
    world.apiTrouble = { odds: 0.1, lagMs: world.random.between(10, 5000) };
    return mendLater(world, () => Object.assign(world.apiTrouble, { odds: 0, lagMs: 10 }));
  },

  upsetNetwork: (world) => {
    const odds = (): number => (world.random.chance(0.7) ? world.random.next() * 0.15 : 0);
    world.network.odds = { lost: odds(), late: odds(), doubled: odds() };
    return mendLater(world, () => Object.assign(world.network.odds, { lost: 0, late: 0, doubled: 0 }));
  },

  stopStorage: (world) => troubleStorage(world, 1),
  upsetStorage: (world) => troubleStorage(world, world.random.next() * 0.3),
  stallStorage: (world) => {
    const stallMs = world.random.between(1000, LONGEST_FAULT_MS);
    world.storageTrouble.stalledUntilMs = world.clock.nowMs + stallMs;
    return `for ${stallMs} ms`;
  },
  suspend: (world) =>
    editJob(world, (uid) => {
      world.api.editSpec(uid, () => ({ suspend: true }));
      mendLater(world, () => world.api.editSpec(uid, () => ({ suspend: false })));
    }),

  changeMaxPods: (world) =>
    editJob(world, (uid) => {
      const role: Role = world.random.chance(0.5) ? "map" : "reduce";
      world.api.editSpec(uid, (spec) => ({ [role]: { ...spec[role], maxPods: world.random.between(1, 4) } }));
    }),

  makeJobAgain: (world) =>
    editJob(world, (uid) => {
      const job = world.jobs.get(uid);
      world.api.dropJob(uid);
      if (job) world.submit(job.workload);
    }),
} satisfies Record<string, Fault>;

export type FaultName = keyof typeof FAULTS;

function strike<Program extends Worker | AppMasterPod>(
  world: World,
  programs: Map<string, Program>,
  act: (program: Program) => unknown,
): string | undefined {
  const victim = world.random.pick([...programs.values()].filter(({ process }) => process.isAlive));
  if (victim) act(victim);
  return victim?.pod.objectName;
}

function editJob(world: World, act: (uid: string) => void): string | undefined {
  const uid = world.random.pick([...world.api.jobs.keys()]);
  if (uid) act(uid);
  return uid;
}

function failNode(world: World, state: "cut" | "off"): string | undefined {
  const node = world.random.pick(world.nodes.all.filter((candidate) => candidate.state === "up"));
  if (!node) return undefined;
  world.nodes.fail(node, state);
  return `${node.name} ${mendLater(world, () => world.nodes.mend(node))}`;
}

function troubleStorage(world: World, odds: number): string {
  world.storageTrouble.odds = odds;
  return mendLater(world, () => Object.assign(world.storageTrouble, { odds: 0 }));
}

export function replaceOperator(world: World, gapMs: number): string | undefined {
  if (!world.operator.process.isAlive) return undefined;
  world.operator.process.isAlive = false;
  const elect = (): void => {
    if (world.clock.nowMs < world.api.downUntilMs) world.clock.after(2000, elect);
    else world.operator = new Operator(world);
  };
  world.clock.after(gapMs, elect);
  return `for ${gapMs} ms`;
}

function mendLater(world: World, mend: () => unknown): string {
  const delayMs = world.random.between(500, world.random.chance(0.5) ? 10_000 : LONGEST_FAULT_MS);
  world.clock.after(delayMs, mend);
  return `for ${delayMs} ms`;
}
