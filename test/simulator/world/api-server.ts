import type { Job, Pod } from "../../../operator/core/model.ts";
import type { CronJob } from "../../../operator/cron/model.ts";

/** One version of one object. No value says that it is gone. */
export type Change = { uid: string; version: number } & (
  | { kind: "job"; value: Job | undefined }
  | { kind: "pod"; value: Pod | undefined }
  | { kind: "cronJob"; value: CronJob | undefined }
);

/** The stored objects. Each write makes a new version, and tells whoever watches. */
export class ApiServer {
  readonly jobs = new Map<string, Job>();
  readonly pods = new Map<string, Pod>();
  readonly cronJobs = new Map<string, CronJob>();
  readonly watchers = new Set<(change: Change) => void>();
  downUntilMs = 0;
  version = 0;

  putJob(job: Job): Job {
    const value = { ...job, resourceVersion: String(++this.version) };
    this.jobs.set(job.uid, value);
    this.#tell({ kind: "job", uid: job.uid, version: this.version, value });
    return value;
  }

  putCronJob(cronJob: CronJob): void {
    const value = { ...cronJob, resourceVersion: String(++this.version) };
    this.cronJobs.set(cronJob.uid, value);
    this.#tell({ kind: "cronJob", uid: cronJob.uid, version: this.version, value });
  }

  editSpec(uid: string, edit: (spec: Job["spec"]) => Partial<Job["spec"]>): void {
    const job = this.jobs.get(uid);
    if (job)
      this.putJob({ ...job, generation: job.generation + 1, spec: { ...job.spec, ...edit(job.spec) } });
  }

  dropJob(uid: string): void {
    if (this.jobs.delete(uid)) this.#tell({ kind: "job", uid, version: ++this.version, value: undefined });
  }

  putPod(value: Pod): void {
    this.pods.set(value.uid, value);
    this.#tell({ kind: "pod", uid: value.uid, version: ++this.version, value });
  }

  editPod(uid: string, change: Partial<Pod>): void {
    const pod = this.pods.get(uid);
    if (pod) this.putPod({ ...pod, ...change });
  }

  dropPod(uid: string): void {
    if (this.pods.delete(uid)) this.#tell({ kind: "pod", uid, version: ++this.version, value: undefined });
  }

  podsOf(jobUid: string): Pod[] {
    return [...this.pods.values()].filter((pod) => pod.jobUid === jobUid);
  }

  podNamed(jobUid: string, name: string): Pod | undefined {
    for (const pod of this.pods.values()) if (pod.name === name && pod.jobUid === jobUid) return pod;
    return undefined;
  }

  #tell(change: Change): void {
    for (const watcher of this.watchers) watcher(change);
  }
}
