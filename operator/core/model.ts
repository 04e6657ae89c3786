/** All that goes into the reconciler, and all that comes out of it. */

import type { PodRole } from "../../api/names.ts";
import type { JobSpec } from "../../api/spec.ts";
import type { JobStatus, Shortage } from "../../api/status.ts";
import type { HeardReport, Notice } from "../../platform/control/mailbox.ts";

export interface Job {
  uid: string;
  name: string;
  namespace: string;
  resourceVersion: string;
  generation: number;
  createdAtMs: number;
  isDeleted: boolean;
  isCancelled?: boolean;
  spec: JobSpec;
  status: JobStatus;
}

/** Why a pod is not running yet. */
export interface Obstacle {
  kind: "Start" | Shortage | "Fault";
  message: string;
}

export type PodState =
  /** `unclaimed`: it has a node, but that node has said nothing of it. */
  | { is: "waiting" | "unclaimed"; obstacle: Obstacle }
  | { is: "running" }
  /** `overused`: it died of the memory or the disk that its task used. */
  | { is: "dead" | "overused"; reason: string };

export interface Pod {
  uid: string;
  name: string;
  namespace: string;
  jobUid: string;
  slot: string;
  role: PodRole;
  epoch: number;
  node: string | undefined;
  state: PodState;
  /** When the operator saw this version, by its own clock. */
  seenAtMs: number;
  /** Set once it is being deleted: when its grace period ends. */
  goneByMs: number | undefined;
}

/** The API server's answer to the latest try at creating a pod of some role. */
export interface Refusal {
  kind: "Quota" | "Fault" | "Invalid";
  message: string;
  atMs: number;
}

/** What the sharing of the cluster asks of one job. */
export type Turn =
  | { is: "go"; podLimit?: number }
  | { is: "wait"; message: string }
  | { is: "yield"; message: string; shortage: Shortage; rests: boolean };

export interface Deadlines {
  /** For what someone has to mend, such as a missing Secret. */
  faultSeconds: number;
  /** For a pod to start, and for planning. */
  startSeconds: number;
  /** For a turn and for room, and for any unbroken run of waits. */
  queueSeconds: number;
}

export interface Facts {
  job: Job;
  /** What is wrong with the spec, beyond what the CRD checks. */
  problem: string | undefined;
  pods: readonly Pod[];
  heard: HeardReport | undefined;
  refusals: Partial<Record<PodRole, Refusal>>;
  turn: Turn;
  image: string;
  deadlines: Deadlines;
  leaderSinceMs: number;
  nowMs: number;
}

export interface JobEvent {
  type: "Normal" | "Warning";
  reason: string;
  message: string;
}

export interface PodOrder {
  slot: string;
  role: PodRole;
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
  /** An order that is refused ends the list for its role, and an AppMaster's ends it for all. */
  create: PodOrder[];
  deleteJob: boolean;
  wakeAtMs: number;
}
