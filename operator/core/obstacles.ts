/** What holds up a job's pods, pool by pool. */
import type { Role } from "../../api/names.ts";
import type { JobSpec } from "../../api/spec.ts";
import type { JobState } from "../../platform/protocol/control.ts";
import type { Facts, Obstacle, Pod, PodPool, PoolKey } from "./model.ts";
import { APPMASTER_POOL, orderFor, poolKey } from "./pod-pools.ts";
import type { Wait } from "./waiting.ts";

/** The pods that the job wants of one pool. */
interface Demand {
  pool: PodPool;
  pods: Pod[];
  isOneMissing: boolean;
}

/**
 * Of several pods' obstacles, the one to tell of. A fault needs someone's help, and a start ends by itself. A pod
 * that waits for a node has passed the quota, so the nodes are what its job lacks.
 */
const URGENCY: Wait["kind"][] = ["Fault", "Start", "Capacity", "Quota"];

/** One text for every part of an ordinary start, since each change costs a write of the status. */
const STARTING: Obstacle = { kind: "Start", message: "is starting." };

export function appMasterWait(facts: Facts, pod: Pod | undefined): Wait {
  return waitOf(facts, { pool: APPMASTER_POOL, pods: pod ? [pod] : [], isOneMissing: !pod });
}

/** For a job that cannot go on without a pod of this role. Pods that run for other steps are of no help to it. */
export function starvedWait(facts: Facts, state: JobState, role: Role): Wait {
  const demands = demandsOf(facts, state).filter(({ pool }) => pool.role === role);
  const unserved = demands.filter(({ pods }) => !pods.some((pod) => pod.state.is === "running"));
  const waits = (unserved.length > 0 ? unserved : demands).map((demand) => waitOf(facts, demand));
  return mostUrgent(waits) ?? inWords(facts.job.spec, { role, step: 0 }, STARTING);
}

/** For a job that goes on: what holds up its other pods, if that is more than their start. */
export function heldWait(facts: Facts, state: JobState): Wait | undefined {
  const waits = demandsOf(facts, state).map((demand) => waitOf(facts, demand));
  return mostUrgent(waits.filter(({ kind }) => kind !== "Start"));
}

function demandsOf(facts: Facts, { pods: wanted = [] }: JobState): Demand[] {
  const podsByName = new Map(facts.pods.map((pod) => [pod.name, pod]));
  const demands = new Map<PoolKey, Demand>();
  for (const order of wanted.map(orderFor)) {
    const demand = demands.get(poolKey(order)) ?? { pool: order, pods: [], isOneMissing: false };
    demands.set(poolKey(order), demand);
    const pod = podsByName.get(order.name);
    if (pod) demand.pods.push(pod);
    else demand.isOneMissing = true;
  }
  return [...demands.values()];
}

function waitOf({ job, refusals }: Facts, { pool, pods, isOneMissing }: Demand): Wait {
  const obstacles = pods.flatMap(({ state }): Obstacle[] => {
    if (state.is === "running") return [STARTING];
    return "obstacle" in state ? [state.obstacle] : [];
  });
  const refusal = isOneMissing ? refusals.get(poolKey(pool)) : undefined;
  if (refusal && refusal.kind !== "Invalid") obstacles.push(refusal);
  return inWords(job.spec, pool, mostUrgent(obstacles) ?? STARTING);
}

function mostUrgent<Item extends Pick<Wait, "kind">>(items: readonly Item[]): Item | undefined {
  return items.toSorted((a, b) => URGENCY.indexOf(a.kind) - URGENCY.indexOf(b.kind))[0];
}

function inWords(spec: JobSpec, pool: PodPool, obstacle: Obstacle): Wait {
  const subject = pool.role === "appmaster" ? "The AppMaster's pod" : `A ${describePod(spec, pool)}`;
  const { kind, message } = obstacle.kind === "Start" ? STARTING : obstacle;
  const fault = obstacle.kind === "Fault" ? { pool: poolKey(pool), cause: obstacle.cause } : undefined;
  return { kind, message: `${subject} ${message}`, fault };
}

/** Such as `map pod for the step rank`. The first step's pools are those of every step that sets nothing else. */
export function describePod(spec: JobSpec, { role, step }: PodPool): string {
  const name = step === 0 ? undefined : spec.steps?.[step]?.name;
  return name === undefined ? `${role} pod` : `${role} pod for the step ${name}`;
}
