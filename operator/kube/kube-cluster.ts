import { API_VERSION, KIND, PLURAL } from "../../api/names.ts";
import type { JobSpec } from "../../api/spec.ts";
import type { JobStatus } from "../../api/status.ts";
import type { Clock } from "../../platform/clock.ts";
import { unless } from "../../platform/kube/api-error.ts";
import type { KubeClient } from "../../platform/kube/client.ts";
import { pathOf } from "../../platform/kube/resources.ts";
import type { Logger } from "../../platform/logger.ts";
import type { Cluster } from "../cluster.ts";
import type { Job, JobEvent, Obstacle, Pod, PodOrder, Refusal } from "../core/model.ts";
import type { Node } from "../core/nodes.ts";
import { describePod } from "../core/obstacles.ts";
import type { ScaleUp } from "../core/scale-up.ts";
import { buildPod, buildSecret, objectNameOf } from "../pods/build-pod.ts";
import { problemWith } from "../pods/check-job.ts";
import type { Settings } from "../settings.ts";
import { KubeCache } from "./cache.ts";
import { JobReports } from "./job-reports.ts";
import { GONE, postEvent, putStatus, type Subject } from "./object-calls.ts";
import { type EventObject, readEvents, readScaleUp } from "./read-events.ts";
import { type JobObject, readJob } from "./read-job.ts";
import type { PodObject } from "./read-pod.ts";
import { readRefusal } from "./read-refusal.ts";

export interface KubeClusterSetup {
  client: KubeClient;
  clock: Clock;
  settings: Settings;
  signingKey: string;
  installation: string;
  log: Logger;
}

/** Every call that the operator makes about a job. Each answer goes straight into the cache. */
export class KubeCluster implements Cluster {
  readonly #setup: KubeClusterSetup;
  readonly #client: KubeClient;
  readonly #cache: KubeCache;
  readonly #jobReports: JobReports;

  constructor(setup: KubeClusterSetup) {
    const { client, clock, settings, log } = setup;
    this.#setup = setup;
    this.#client = client;
    this.#cache = new KubeCache(client, clock, settings.namespaces, log);
    this.#jobReports = new JobReports(client, clock);
  }

  start(signal: AbortSignal, onChange: (jobUid: string) => void): Promise<void> {
    return this.#cache.start(signal, (jobUid) => {
      if (!this.jobs.has(jobUid)) this.#jobReports.forget(jobUid);
      onChange(jobUid);
    });
  }

  get jobs(): ReadonlyMap<string, Job> {
    return this.#cache.jobs;
  }

  get nodes(): ReadonlyMap<string, Node> {
    return this.#cache.nodes;
  }

  podsOf(jobUid: string): readonly Pod[] {
    return this.#cache.podsOf(jobUid);
  }

  priorityOf(job: Job): number {
    return this.#cache.priorityOf(job);
  }

  problemWith(spec: JobSpec): string | undefined {
    return problemWith(spec, this.#setup.settings.podTemplate);
  }

  async writeStatus(job: Job, status: JobStatus): Promise<boolean> {
    const { isWritten, latest } = await putStatus<JobObject>(this.#client, subjectOf(job), status);
    if (latest) this.#cache.learnJob(latest);
    return isWritten;
  }

  /** If the name is taken, it is the job of that name that is learnt and returned. */
  async postJob(
    namespace: string,
    body: Pick<JobObject, "spec"> & { metadata: { name: string } },
  ): Promise<Job> {
    const path = pathOf(PLURAL, namespace);
    const posted = this.#client.call<JobObject>({
      method: "POST",
      path,
      body: { apiVersion: API_VERSION, kind: KIND, ...body },
    });
    const job =
      (await unless(["AlreadyExists"], posted)) ??
      (await this.#client.call<JobObject>({ method: "GET", path: `${path}/${body.metadata.name}` }));
    this.#cache.learnJob(job);
    return readJob(job);
  }

  async deleteJob({ name, namespace, uid }: Job): Promise<void> {
    const body = { preconditions: { uid }, propagationPolicy: "Background" };
    await unless(GONE, this.#client.call({ method: "DELETE", path: pathOf(PLURAL, namespace, name), body }));
  }

  async readPod(job: Job, name: string): Promise<void> {
    const path = pathOf("pods", job.namespace, objectNameOf(job, name));
    const pod = await unless(GONE, this.#client.call<PodObject>({ method: "GET", path }));
    if (pod) this.#cache.learnPod(pod);
  }

  async readObstacle(pod: Pod): Promise<Obstacle | undefined> {
    return readEvents(await this.#eventsOf(pod));
  }

  async readScaleUp(pod: Pod): Promise<ScaleUp | undefined> {
    return readScaleUp(await this.#eventsOf(pod));
  }

  async #eventsOf({ namespace, uid }: Pod): Promise<EventObject[]> {
    const request = {
      path: pathOf("events", namespace),
      query: { fieldSelector: `involvedObject.uid=${uid}` },
    };
    const { items } = await this.#client.call<{ items: EventObject[] }>({ method: "GET", ...request });
    return items;
  }

  async createPod(job: Job, order: PodOrder, avoidNodes: readonly string[]): Promise<void> {
    const { settings, signingKey, installation } = this.#setup;
    if (order.role === "appmaster") {
      const body = buildSecret(job, signingKey);
      await unless(
        ["AlreadyExists"],
        this.#client.call({ method: "POST", path: pathOf("secrets", job.namespace), body }),
      );
    }
    const created = this.#client.call<PodObject>({
      method: "POST",
      path: pathOf("pods", job.namespace),
      // Validation is strict, so that a misspelt field of a template is an error and not dropped.
      query: { fieldValidation: "Strict", dryRun: order.isTrial ? "All" : undefined },
      body: buildPod(job, order, { settings, signingKey, installation, avoidNodes }),
    });
    const pod = await unless(["AlreadyExists"], created);
    if (order.isTrial) return;
    if (pod) this.#cache.learnPod(pod);
    else await this.readPod(job, order.name);
  }

  refusalOf(error: unknown, job: Job, order: PodOrder): Refusal {
    return readRefusal(error, describePod(job.spec, order));
  }

  async deletePod({ objectName, namespace, uid }: Pod, force: boolean): Promise<void> {
    const body = { preconditions: { uid }, gracePeriodSeconds: force ? 0 : undefined };
    const path = pathOf("pods", namespace, objectName);
    const pod = await unless(GONE, this.#client.call<PodObject>({ method: "DELETE", path, body }));
    if (pod) this.#cache.learnPod(pod);
  }

  saveJobReport(job: Job, sent: string | undefined): Promise<void> {
    return this.#jobReports.save(job, sent);
  }

  recordEvent(job: Job, event: JobEvent, eventName: string): Promise<void> {
    return postEvent(this.#client, subjectOf(job), { ...event, eventName, atMs: this.#setup.clock.now() });
  }
}

function subjectOf({ name, namespace, uid, resourceVersion }: Job): Subject {
  return { kind: KIND, plural: PLURAL, name, namespace, uid, resourceVersion };
}
