/** All that goes into the reconciler, and all that comes out of it. */

import type { PodRole } from "../../api/names.ts";
import type { JobSpec } from "../../api/spec.ts";
import type { JobStatus, Shortage } from "../../api/status.ts";
import type { HeardState, Notice } from "../../platform/control/mailbox.ts";
import type { Placement, Resources } from "./nodes.ts";

export interface Job {
  uid: string;
  name: string;
  namespace: string;
  resourceVersion: string;
  generation: number;
  createdAtMs: number;
  isDeleted: boolean;
  isCancelled?: boolean;
  /** Set if a schedule owns it. */
  scheduled?: { cronJobUid: string; atMs: number } | undefined;
  /** Those of its labels that its pods get too. */
  podLabels?: Record<string, string>;
  spec: JobSpec;
  status: JobStatus;
}

/** What someone has to mend. Kubernetes words one fault differently at each try, but its cause stays the same. */
export type FaultCause =
  | "Admission"
  | "ApiServer"
  | "Container"
  | "Image"
  | "Node"
  | "QuotaTooSmall"
  | "Runtime"
  | "Scheduling"
  | "Volume";

/** Why a pod is not running yet. The message goes on from a subject such as "A map pod". */
export type Obstacle =
  | { kind: "Start"; message: string }
  /** `excess`: by how much the pod would exceed the quota, under the quota's names for resources. */
  | { kind: "Quota"; excess: Resources; message: string }
  /** `lacks`: the resources of which some node has too little. `isGated`: it waits in a queue, such as Kueue's. */
  | { kind: "Capacity"; lacks: readonly string[]; isNodeComing?: boolean; isGated?: boolean; message: string }
  | { kind: "Fault"; cause: FaultCause; message: string };

export type PodState =
  /** `unclaimed`: it has a node, but that node has said nothing of it. */
  | { is: "waiting" | "unclaimed"; obstacle: Obstacle }
  | { is: "running" }
  /** `overused`: it died of the memory or the disk that its task used. `isAnnounced`: the cluster wanted its room. */
  | { is: "dead" | "overused"; reason: string; isAnnounced?: boolean };

/** The pods that are made alike. `step` is the one whose settings shape them, and 0 for an AppMaster. */
export interface PodPool {
  role: PodRole;
  step: number;
}
export type PoolKey = `${PodRole}/${number}`;

export interface Pod extends PodPool {
  uid: string;
  /** Its name within its job, such as `map-1-0`. */
  name: string;
  /** Its name within its namespace. */
  objectName: string;
  namespace: string;
  jobUid: string;
  epoch: number;
  node: string | undefined;
  state: PodState;
  /** Of all its containers. The requests count the pod itself, as `pods`. */
  requests: Resources;
  limits: Resources;
  /** Which nodes it may use. It is kept only until the pod has one. */
  placement: Placement;
  /** When the operator saw this version, by its own clock. */
  seenAtMs: number;
  /** Set once it is being deleted: when its grace period ends. */
  goneByMs: number | undefined;
}

/** Why a pod could not be created. `Invalid` fails the job, and its message is a whole sentence. */
export type Refusal = Obstacle | { kind: "Invalid"; message: string };

/** For each pool whose latest order was refused, why and when. */
export type Refusals = ReadonlyMap<PoolKey, Refusal & { atMs: number }>;

/** What the sharing of the cluster asks of one job. */
export type Admission =
  | { is: "go"; podLimit?: number; vacate?: readonly string[] }
  | { is: "wait"; message: string }
  | { is: "yield"; message: string; shortage: Shortage; rests: boolean };

export interface Deadlines {
  /** For what someone has to mend, such as a missing Secret. */
  faultSeconds: number;
  /** For a pod to start, and for planning. */
  startSeconds: number;
  /** For admission and for room, and for any unbroken run of waits. */
  queueSeconds: number;
  /** For one call to a storage that is away. */
  storageSeconds: number;
}

/** What holds for every job. */
export interface Policy {
  /** The runtime image of jobs that start now. */
  image: string;
  /** Whether their traffic is encrypted. */
  isEncrypted?: boolean;
  deadlines: Deadlines;
  /** Set where pods are processes on one machine. `workers` caps them, and is each role's default `maxPods`. */
  machine?: { workers: number };
}

export interface Facts {
  job: Job;
  /** What is wrong with the spec, beyond what the CRD checks. */
  problem: string | undefined;
  pods: readonly Pod[];
  heard: HeardState | undefined;
  refusals: Refusals;
  admission: Admission;
  /** The job of this name in the same namespace. */
  neighbour(name: string): Job | undefined;
  /** It has ended, and another job or its schedule has yet to take note of that. */
  isAwaited: boolean;
  policy: Policy;
  leaderSinceMs: number;
  nowMs: number;
}

export interface JobEvent {
  type: "Normal" | "Warning";
  reason: string;
  message: string;
}

export interface PodOrder extends PodPool {
  /** The pod's name within its job. */
  name: string;
  preferredHost?: string | undefined;
  /** Only ask whether the API server would take it. */
  isTrial?: boolean;
}

/** To be carried out in this order. If the status cannot be written, nothing else may happen. */
export interface Decision {
  status: JobStatus;
  notice: Notice;
  events: JobEvent[];
  remove: { pod: Pod; force: boolean }[];
  /** An order that is refused ends the list for its pool, and an AppMaster's ends it for all. */
  create: PodOrder[];
  deleteJob: boolean;
  wakeAtMs: number;
}
