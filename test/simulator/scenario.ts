import type { JobSpec } from "../../api/spec.ts";
import type { Caps } from "../../operator/sharing/admission.ts";
import type { AttemptRef } from "../../platform/protocol/task.ts";
import type { Random } from "../harness/random.ts";
import { FAULTS, type FaultName } from "./faults.ts";
import type { BulkShuffle } from "./programs/bulk-shuffle.ts";

/** A job, and how its code behaves. */
export interface Workload {
  name: string;
  namespace: string;
  priority: number;
  spec: JobSpec;
  splitBytes: number[];
  reducers: number;
  durationMs(attempt: AttemptRef): number;
  fails(attempt: AttemptRef, node: string, failuresSoFar: number): boolean;
  /** Whether a map gives the same output each time that it runs. */
  isDeterministic: boolean;
  /** It has a task that can never succeed, and may not be left out. */
  isDoomed: boolean;
  bulkShuffle?: BulkShuffle;
}

export interface Scenario {
  nodes: number;
  podsPerNode: number;
  podQuota?: number;
  caps: Caps;
  /** The longest that a piece of storage work takes. */
  storageMs: number;
  /** Nothing in it can cost a job a worker. */
  keepsWorkers: boolean;
  workloads: Workload[];
  faults: FaultName[];
}

export const PATHS = { input: [{ path: "/in" }], output: { path: "/out" } };
export const NO_CAPS: Caps = { overall: 0, perNamespace: 0 };

const SPARING_WORKERS: FaultName[] = ["crashAppMaster", "restartOperator", "upsetApiServer"];

/** Each seed has only some kinds of fault, which finds more than having all of them every time. */
export function randomScenario(random: Random): Scenario {
  const keepsWorkers = random.chance(0.1);
  const kinds = keepsWorkers ? SPARING_WORKERS : (Object.keys(FAULTS) as FaultName[]);
  const chosen = kinds.filter(() => random.chance(0.4));
  const isTight = !keepsWorkers && random.chance(0.5);
  const jobs = random.chance(0.6) ? 1 : random.between(2, 4);
  return {
    nodes: random.between(3, 4),
    podsPerNode: isTight && random.chance(0.4) ? random.between(1, 2) : 20,
    podQuota: isTight && random.chance(0.7) ? random.between(3, 6) : undefined,
    caps: isTight ? { overall: random.between(0, 3), perNamespace: random.between(0, 2) } : NO_CAPS,
    storageMs: random.chance(0.3) ? 3000 : 50,
    keepsWorkers,
    workloads: Array.from({ length: jobs }, (_, i) => randomWorkload(random, `job${i}`, !keepsWorkers)),
    faults: Array.from({ length: random.between(1, 8) }).flatMap(() => random.pick(chosen) ?? []),
  };
}

function randomWorkload(random: Random, name: string, mayFail: boolean): Workload {
  const splitBytes = Array.from({ length: random.between(0, 12) }, () => random.between(1, 8));
  const reducers = random.between(0, 3);
  const maxAttempts = random.between(2, 4);
  const maxFailedTasks = random.between(0, 1);
  const hasPoison = mayFail && splitBytes.length > 0 && random.chance(0.1);
  const badNode = mayFail && random.chance(0.15) ? "node-0" : undefined;
  const flakiness = mayFail && random.chance(0.3) ? 0.2 : 0;
  const role = (): object => ({
    maxPods: random.between(1, 4),
    maxAttempts,
    speculative: random.chance(0.8),
  });
  const pace = random.chance(0.5) ? 1 : 3;
  const resources = random.chance(0.3) ? { limits: { memory: "1Gi" } } : undefined;
  return {
    name,
    namespace: random.chance(0.8) ? "blue" : "green",
    priority: random.between(0, 1),
    spec: { ...PATHS, map: { ...role(), maxFailedTasks }, reduce: { ...role(), tasks: reducers, resources } },
    splitBytes,
    reducers,
    durationMs: ({ role, index }) =>
      (role === "map" ? (splitBytes[index] ?? 1) : 5) * pace * random.between(400, 600),
    fails: ({ role, index }, node, failures) =>
      (hasPoison && role === "map" && index === 0) ||
      (failures < maxAttempts - 1 && (node === badNode || random.chance(flakiness))),
    isDeterministic: random.chance(0.6),
    isDoomed: hasPoison && maxFailedTasks === 0,
  };
}
