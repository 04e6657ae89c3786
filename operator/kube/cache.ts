import { PLURAL, UID_LABEL } from "../../api/names.ts";
import type { Clock } from "../../platform/clock.ts";
import type { KubeClient } from "../../platform/kube/client.ts";
import { Informer, type InformerSetup } from "../../platform/kube/informer.ts";
import { type KubeObject, type PriorityClass, pathOf } from "../../platform/kube/resources.ts";
import type { Logger } from "../../platform/logger.ts";
import type { Job, Pod } from "../core/model.ts";
import type { Node } from "../core/nodes.ts";
import { type JobObject, readJob } from "./read-job.ts";
import { type PodObject, readPod } from "./read-pod.ts";
import { type NodeObject, readNode } from "./read-resources.ts";

interface Scope {
  jobs: Informer<JobObject>;
  pods: Informer<PodObject>;
}

/** The jobs, their pods, the nodes and the priority classes, as the leader last saw them. */
export class KubeCache {
  readonly jobs = new Map<string, Job>();
  /** By name. */
  readonly nodes = new Map<string, Node>();
  readonly #nodesByUid = new Map<string, Node>();
  readonly #podsByJob = new Map<string, Map<string, Pod>>();
  readonly #jobOfPod = new Map<string, string>();
  readonly #priorityClasses = new Map<string, PriorityClass>();
  /** By namespace, or one without a name for all of them. */
  readonly #scopes = new Map<string | undefined, Scope>();
  readonly #priorityInformer: Informer<PriorityClass>;
  readonly #nodeInformer: Informer<NodeObject>;
  readonly #clock: Clock;
  #onChange = (_jobUid: string): void => {};

  constructor(client: KubeClient, clock: Clock, namespaces: string[], log: Logger) {
    const informer = <Item extends KubeObject>(setup: InformerSetup<Item>): Informer<Item> =>
      new Informer(client, setup, log);
    this.#clock = clock;
    for (const namespace of namespaces.length > 0 ? namespaces : [undefined]) {
      this.#scopes.set(namespace, {
        jobs: informer({ path: pathOf(PLURAL, namespace), onChange: (uid, job) => this.#setJob(uid, job) }),
        pods: informer({
          path: pathOf("pods", namespace),
          labelSelector: UID_LABEL,
          onChange: (uid, pod) => this.#setPod(uid, pod),
        }),
      });
    }
    this.#nodeInformer = informer({
      path: pathOf("nodes"),
      onChange: (uid, node) => this.#setNode(uid, node),
    });
    this.#priorityInformer = informer({
      path: pathOf("priorityclasses"),
      onChange: (uid, item) =>
        item ? this.#priorityClasses.set(uid, item) : this.#priorityClasses.delete(uid),
    });
  }

  /** Resolves when all that jobs need has been listed once. The nodes serve only to reclaim room, and may come later. */
  async start(signal: AbortSignal, onChange: (jobUid: string) => void): Promise<void> {
    this.#onChange = onChange;
    void this.#nodeInformer.start(signal);
    const informers = [...this.#scopes.values()].flatMap(({ jobs, pods }) => [jobs, pods]);
    await Promise.all([this.#priorityInformer, ...informers].map((informer) => informer.start(signal)));
  }

  /** A pod in another namespace is not the job's, whatever its labels say. */
  podsOf(jobUid: string): Pod[] {
    const job = this.jobs.get(jobUid);
    const pods = [...(this.#podsByJob.get(jobUid)?.values() ?? [])];
    return job ? pods.filter(({ namespace }) => namespace === job.namespace) : pods;
  }

  priorityOf({ spec }: Job): number {
    const matches = ({ metadata, globalDefault }: PriorityClass): boolean =>
      spec.priorityClassName === undefined
        ? globalDefault === true
        : metadata.name === spec.priorityClassName;
    return [...this.#priorityClasses.values()].find(matches)?.value ?? 0;
  }

  learnJob(job: JobObject): void {
    this.#scopeOf(job)?.jobs.learn(job);
  }

  learnPod(pod: PodObject): void {
    this.#scopeOf(pod)?.pods.learn(pod);
  }

  #scopeOf({ metadata }: KubeObject): Scope | undefined {
    return this.#scopes.get(metadata.namespace) ?? this.#scopes.get(undefined);
  }

  #setJob(uid: string, object: JobObject | undefined): void {
    if (object) this.jobs.set(uid, readJob(object));
    else this.jobs.delete(uid);
    this.#onChange(uid);
  }

  #setNode(uid: string, object: NodeObject | undefined): void {
    const former = this.#nodesByUid.get(uid);
    // A node that was made again may already have taken the name.
    if (former && this.nodes.get(former.name) === former) this.nodes.delete(former.name);
    this.#nodesByUid.delete(uid);
    if (!object) return;
    const node = readNode(object);
    this.#nodesByUid.set(uid, node);
    this.nodes.set(node.name, node);
  }

  #setPod(uid: string, object: PodObject | undefined): void {
    const pod = object && readPod(object, this.#clock.now());
    const formerJob = this.#jobOfPod.get(uid);
    if (formerJob !== undefined && formerJob !== pod?.jobUid) {
      const siblings = this.#podsByJob.get(formerJob);
      siblings?.delete(uid);
      if (siblings?.size === 0) this.#podsByJob.delete(formerJob);
      this.#jobOfPod.delete(uid);
      this.#onChange(formerJob);
    }
    if (!pod) return;
    this.#jobOfPod.set(uid, pod.jobUid);
    const pods = this.#podsByJob.get(pod.jobUid) ?? new Map<string, Pod>();
    pods.set(uid, pod);
    this.#podsByJob.set(pod.jobUid, pods);
    this.#onChange(pod.jobUid);
  }
}
