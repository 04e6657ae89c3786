import { clip } from "../api/limits.ts";
import { API_VERSION, KIND, PLURAL } from "../api/names.ts";
import type { JobStatus } from "../api/status.ts";
import { unless } from "../platform/kube/api-error.ts";
import type { KubeClient } from "../platform/kube/client.ts";
import { pathOf } from "../platform/kube/resources.ts";
import type { ClusterState } from "./cluster-state.ts";
import type { Job, JobEvent, Obstacle, Pod, PodOrder } from "./core/model.ts";
import { type EventObject, readEvents } from "./kube/read-events.ts";
import type { JobObject } from "./kube/read-job.ts";
import type { PodObject } from "./kube/read-pod.ts";
import { buildPod, buildSecret, type PodContext, podName } from "./pods/build-pod.ts";

/** Of a delete with a uid, both say that the object which was meant is gone. */
const GONE = ["NotFound", "Conflict"];

/** Every call that the operator makes about a job. Each answer goes straight into the cache. */
export class JobApi {
  readonly #client: KubeClient;
  readonly #state: ClusterState;

  constructor(client: KubeClient, state: ClusterState) {
    this.#client = client;
    this.#state = state;
  }

  /** Returns false, having read the job again, if it is no longer as it was when the status was decided. */
  async writeStatus(job: Job, status: JobStatus): Promise<boolean> {
    const { name, namespace, uid, resourceVersion } = job;
    const path = pathOf(PLURAL, namespace, name);
    const body = { apiVersion: API_VERSION, kind: KIND, metadata: { name, uid, resourceVersion }, status };
    const written = await unless(
      GONE,
      this.#client.call<JobObject>({ method: "PUT", path: `${path}/status`, body }),
    );
    const latest = written ?? (await unless(GONE, this.#client.call<JobObject>({ method: "GET", path })));
    if (latest) this.#state.learnJob(latest);
    return written !== undefined;
  }

  async deleteJob({ name, namespace, uid }: Job): Promise<void> {
    const body = { preconditions: { uid }, propagationPolicy: "Background" };
    await unless(GONE, this.#client.call({ method: "DELETE", path: pathOf(PLURAL, namespace, name), body }));
  }

  async readPod(job: Job, slot: string): Promise<void> {
    const path = pathOf("pods", job.namespace, podName(job, slot));
    const pod = await unless(GONE, this.#client.call<PodObject>({ method: "GET", path }));
    if (pod) this.#state.learnPod(pod);
  }

  async readObstacle({ namespace, uid }: Pod): Promise<Obstacle | undefined> {
    const request = {
      path: pathOf("events", namespace),
      query: { fieldSelector: `involvedObject.uid=${uid}` },
    };
    const { items } = await this.#client.call<{ items: EventObject[] }>({ method: "GET", ...request });
    return readEvents(items);
  }

  async createPod(job: Job, order: PodOrder, context: PodContext): Promise<void> {
    if (order.role === "appmaster") {
      const body = buildSecret(job, context.signingKey);
      await unless(
        ["AlreadyExists"],
        this.#client.call({ method: "POST", path: pathOf("secrets", job.namespace), body }),
      );
    }
    const created = this.#client.call<PodObject>({
      method: "POST",
      path: pathOf("pods", job.namespace),
      // Strict, so that a misspelt field of a template is an error and not dropped.
      query: { fieldValidation: "Strict", dryRun: order.isTrial ? "All" : undefined },
      body: buildPod(job, order, context),
    });
    const pod = await unless(["AlreadyExists"], created);
    if (order.isTrial) return;
    if (pod) this.#state.learnPod(pod);
    else await this.readPod(job, order.slot);
  }

  async deletePod({ name, namespace, uid }: Pod, force: boolean): Promise<void> {
    const body = { preconditions: { uid }, gracePeriodSeconds: force ? 0 : undefined };
    const path = pathOf("pods", namespace, name);
    const pod = await unless(GONE, this.#client.call<PodObject>({ method: "DELETE", path, body }));
    if (pod) this.#state.learnPod(pod);
  }

  async recordEvent(
    { name, namespace, uid }: Job,
    { type, reason, message }: JobEvent,
    eventName: string,
  ): Promise<void> {
    const time = new Date().toISOString();
    const body = {
      metadata: { name: eventName },
      involvedObject: { apiVersion: API_VERSION, kind: KIND, name, namespace, uid },
      source: { component: "mapreduce-operator" },
      type,
      reason,
      message: clip(message),
      firstTimestamp: time,
      lastTimestamp: time,
      count: 1,
    };
    await unless(
      ["AlreadyExists"],
      this.#client.call({ method: "POST", path: pathOf("events", namespace), body }),
    );
  }
}
