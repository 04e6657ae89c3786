import type { JobSpec } from "../api/spec.ts";
import type { JobStatus } from "../api/status.ts";
import type { Job, JobEvent, Obstacle, Pod, PodOrder, Refusal } from "./core/model.ts";
import type { Node } from "./core/nodes.ts";
import type { ScaleUp } from "./core/scale-up.ts";

/**
 * Where jobs are stored and their pods run: Kubernetes, or one machine. Reads come from a cache. A call may fail
 * before or after it takes effect, and one that succeeds has put its answer into the cache.
 */
export interface Cluster {
  /** Resolves when the cache is filled. Until the signal, `onChange` hears of each change to a job or its pods. */
  start(signal: AbortSignal, onChange: (jobUid: string) => void): Promise<void>;
  /** By uid. */
  readonly jobs: ReadonlyMap<string, Job>;
  /** By name. */
  readonly nodes: ReadonlyMap<string, Node>;
  podsOf(jobUid: string): readonly Pod[];
  priorityOf(job: Job): number;
  /** What is known to be wrong with a job here, before any pod of it is made. */
  problemWith(spec: JobSpec): string | undefined;

  /** Returns false, having read the job again, if it is no longer as it was when the status was decided. */
  writeStatus(job: Job, status: JobStatus): Promise<boolean>;
  deleteJob(job: Job): Promise<void>;

  /** It is no error if the pod exists. */
  createPod(job: Job, order: PodOrder, avoidNodes: readonly string[]): Promise<void>;
  /** What an error of `createPod` means for the job. */
  refusalOf(error: unknown, job: Job, order: PodOrder): Refusal;
  /** It is no error if the pod is gone. */
  deletePod(pod: Pod, force: boolean): Promise<void>;
  /** Brings the job's pod of this name into the cache, if it exists. */
  readPod(job: Job, name: string): Promise<void>;
  /** Why a pod that has a node does not start, where its state does not say. */
  readObstacle(pod: Pod): Promise<Obstacle | undefined>;
  /** What an autoscaler has said of a pod that has no node. */
  readScaleUp(pod: Pod): Promise<ScaleUp | undefined>;

  /** Trying again under the same name is harmless. */
  recordEvent(job: Job, event: JobEvent, name: string): Promise<void>;
  /** `sent` is the AppMaster's last short report. Without one, a report that is already stored stays. */
  saveJobReport(job: Job, sent: string | undefined): Promise<void>;
}
