import type { Pace } from "../../appmaster/core/events.ts";
import type { Caps } from "../../operator/sharing/admission.ts";
import type { Random } from "../harness/random.ts";
import { FAULTS, type FaultName } from "./faults.ts";
import type { Workload } from "./model/workload.ts";
import { randomWorkload } from "./random-workload.ts";

export interface Scenario {
  /** When the world begins. Default: 1970. */
  startMs?: number;
  nodes: number;
  podsPerNode: number;
  podQuota?: number;
  caps: Caps;
  /** The longest that one call to the storage takes. */
  storageMs: number;
  pace: Pace;
  /** How long the operator holds a call while it has no news. */
  holdMs: number;
  /** Nothing in it can cost a job a worker. */
  keepsWorkers: boolean;
  workloads: Workload[];
  faults: FaultName[];
}

export const NO_CAPS: Caps = { overall: 0, perNamespace: 0 };

const SPARING_WORKERS: FaultName[] = [
  "crashAppMaster",
  "restartOperator",
  "upsetApiServer",
  "stopStorage",
  "upsetStorage",
  "stallStorage",
];

/** Each seed has only some kinds of fault, which finds more than having all of them every time. */
export function randomScenario(random: Random): Scenario {
  const keepsWorkers = random.chance(0.1);
  const kinds = keepsWorkers ? SPARING_WORKERS : (Object.keys(FAULTS) as FaultName[]);
  const chosen = kinds.filter(() => random.chance(0.4));
  const isTight = !keepsWorkers && random.chance(0.5);
  // Most seeds tick and poll more slowly than a cluster does, which costs them less time.
  const isBrisk = random.chance(0.03);
  const jobs = random.chance(0.8) ? 1 : random.between(2, 4);
  return {
    nodes: random.between(3, 4),
    podsPerNode: isTight && random.chance(0.4) ? random.between(1, 2) : 20,
    podQuota: isTight && random.chance(0.7) ? random.between(3, 6) : undefined,
    caps: isTight ? { overall: random.between(0, 3), perNamespace: random.between(0, 2) } : NO_CAPS,
    storageMs: random.chance(0.3) ? 600 : 20,
    holdMs: isBrisk ? 2000 : 3900,
    // Copies mostly come early, since these jobs are short.
    pace: {
      tickMs: isBrisk ? 250 : 2400,
      copyEveryMs: random.pick([1000, 10_000, 60_000]) ?? 0,
      retryMs: 1000,
    },
    keepsWorkers,
    workloads: Array.from({ length: jobs }, (_, i) => randomWorkload(random, `job${i}`, keepsWorkers)),
    faults: Array.from({ length: random.between(1, 8) }).flatMap(() => random.pick(chosen) ?? []),
  };
}
