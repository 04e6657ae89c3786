import type { CronStatus } from "../../api/cron-job.ts";
import { API_VERSION, CRON_KIND, CRON_PLURAL } from "../../api/names.ts";
import type { JobSpec } from "../../api/spec.ts";
import { Informer } from "../../platform/kube/informer.ts";
import { pathOf } from "../../platform/kube/resources.ts";
import type { Job, JobEvent } from "../core/model.ts";
import type { CronCluster } from "../cron/cluster.ts";
import type { CronJob } from "../cron/model.ts";
import type { ScheduledJob } from "../cron/scheduled-job.ts";
import type { KubeCluster, KubeClusterSetup } from "./kube-cluster.ts";
import { postEvent, putStatus, type Subject } from "./object-calls.ts";
import { type CronJobObject, readCronJob } from "./read-cron-job.ts";

/** The schedules as the leader last saw them, and every call that it makes about one. */
export class KubeCronCluster implements CronCluster {
  readonly cronJobs = new Map<string, CronJob>();
  readonly #setup: KubeClusterSetup;
  readonly #jobCluster: KubeCluster;
  /** By namespace, or one without a name for all of them. */
  readonly #informers = new Map<string | undefined, Informer<CronJobObject>>();

  constructor(setup: KubeClusterSetup, jobCluster: KubeCluster) {
    this.#setup = setup;
    this.#jobCluster = jobCluster;
  }

  async watchCronJobs(signal: AbortSignal, onChange: (uid: string) => void): Promise<void> {
    const { client, settings, log } = this.#setup;
    const set = (uid: string, object: CronJobObject | undefined): void => {
      if (object) this.cronJobs.set(uid, readCronJob(object));
      else this.cronJobs.delete(uid);
      onChange(uid);
    };
    for (const namespace of settings.namespaces.length > 0 ? settings.namespaces : [undefined])
      this.#informers.set(
        namespace,
        new Informer(client, { path: pathOf(CRON_PLURAL, namespace), onChange: set }, log),
      );
    await Promise.all([...this.#informers.values()].map((informer) => informer.start(signal)));
  }

  get jobs(): ReadonlyMap<string, Job> {
    return this.#jobCluster.jobs;
  }

  problemWith(spec: JobSpec): string | undefined {
    return this.#jobCluster.problemWith(spec);
  }

  deleteJob(job: Job): Promise<void> {
    return this.#jobCluster.deleteJob(job);
  }

  async writeCronStatus(cronJob: CronJob, status: CronStatus): Promise<boolean> {
    const { isWritten, latest } = await putStatus<CronJobObject>(
      this.#setup.client,
      subjectOf(cronJob),
      status,
    );
    if (latest) (this.#informers.get(cronJob.namespace) ?? this.#informers.get(undefined))?.learn(latest);
    return isWritten;
  }

  async createJob({ name, namespace, uid }: CronJob, { metadata, spec }: ScheduledJob): Promise<void> {
    const owner = {
      apiVersion: API_VERSION,
      kind: CRON_KIND,
      name,
      uid,
      controller: true,
      blockOwnerDeletion: true,
    };
    const owned = { ...metadata, ownerReferences: [owner] };
    const job = await this.#jobCluster.postJob(namespace, { metadata: owned, spec });
    if (job.scheduled?.cronJobUid !== uid)
      throw new Error(`another job has the name ${job.name}. Delete that one.`);
  }

  recordCronEvent(cronJob: CronJob, event: JobEvent, eventName: string): Promise<void> {
    const { client, clock } = this.#setup;
    return postEvent(client, subjectOf(cronJob), { ...event, eventName, atMs: clock.now() });
  }
}

function subjectOf({ name, namespace, uid, resourceVersion }: CronJob): Subject {
  return { kind: CRON_KIND, plural: CRON_PLURAL, name, namespace, uid, resourceVersion };
}
