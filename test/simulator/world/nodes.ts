import type { Job, Obstacle, Pod, PodOrder, PodState } from "../../../operator/core/model.ts";
import { parsePodName } from "../../../platform/pod-names.ts";
import { type Machine, Process } from "./network.ts";
import type { World } from "./world.ts";

const GRACE_MS = 30_000;
const NOT_READY_MS = 45_000;
const TOLERATION_MS = 30_000;
const STARTING: Obstacle = { kind: "Start", message: "is starting." };
const NO_ROOM: Obstacle = { kind: "Capacity", lacks: ["memory"], message: "waits for room on a node." };
const NO_MATCH: Obstacle = { kind: "Fault", cause: "Scheduling", message: "cannot be scheduled." };

export interface Node extends Machine {
  pool: string;
  /** What the scheduler believes. */
  isReady: boolean;
  outages: number;
  /** Its pods by uid, with the process of each that has one. */
  pods: Map<string, Process | undefined>;
}

/** The rest of Kubernetes: quota, the scheduler, the kubelets and the node controller. */
export class Nodes {
  readonly all: Node[] = [];
  /** The name of a node that takes only AppMasters. */
  reserved: string | undefined;
  readonly #world: World;
  /** The pods without a node, and the nodes that each must avoid. */
  readonly #pending = new Map<string, readonly string[]>();
  #created = 0;

  constructor(world: World) {
    this.#world = world;
    for (let i = 0; i < world.scenario.nodes; i++) this.add("");
  }

  add(pool: string): void {
    const name = `node-${this.all.length}`;
    this.all.push({ name, pool, state: "up", isReady: true, outages: 0, pods: new Map() });
    this.#schedule();
  }

  hasQuota(namespace: string): boolean {
    const { api, scenario } = this.#world;
    if (scenario.podQuota === undefined) return true;
    return [...api.pods.values()].filter((pod) => pod.namespace === namespace).length < scenario.podQuota;
  }

  create({ uid: jobUid, namespace }: Job, { name, role, step }: PodOrder, avoid: readonly string[]): Pod {
    const { api, clock, jobs } = this.#world;
    const { workerSize = 1, nodePool = "" } = jobs.get(jobUid)?.workload ?? {};
    const uid = `pod-${++this.#created}`;
    const pod: Pod = {
      uid,
      objectName: `${jobUid}/${name}`,
      namespace,
      jobUid,
      name,
      step,
      role,
      epoch: parsePodName(name)?.epoch ?? 0,
      node: undefined,
      state: { is: "waiting", obstacle: STARTING },
      requests: { pods: 1, memory: role === "appmaster" ? 1 : workerSize },
      limits: {},
      placement: { nodeSelector: { pool: nodePool } },
      seenAtMs: 0,
      goneByMs: undefined,
    };
    api.putPod(pod);
    this.#pending.set(uid, avoid);
    clock.after(20, () => this.#schedule());
    return pod;
  }

  delete(uid: string, force: boolean): void {
    const { api, clock } = this.#world;
    const pod = api.pods.get(uid);
    if (!pod) return;
    const state: PodState = "reason" in pod.state ? pod.state : { is: "dead", reason: "was deleted" };
    if (force || pod.node === undefined) api.dropPod(uid);
    else if (pod.goneByMs === undefined) api.editPod(uid, { state, goneByMs: clock.nowMs + GRACE_MS });
    this.#pending.delete(uid);
    const node = this.all.find(({ name }) => name === pod.node);
    if (node) this.#sync(node, uid);
    if (force) this.#schedule();
  }

  /** A pod's process ends by itself. */
  exit(pod: Pod, process: Process, state: PodState): void {
    process.isAlive = false;
    const node = this.all.find((candidate) => candidate === process.machine);
    if (node?.state === "up") this.#world.api.editPod(pod.uid, { state });
  }

  fail(node: Node, state: "cut" | "off"): void {
    const { clock } = this.#world;
    const outage = ++node.outages;
    const ifStillOut = (act: () => void) => (): unknown =>
      node.outages === outage && node.state !== "up" && act();
    node.state = state;
    for (const process of node.pods.values()) if (process && state === "off") process.isAlive = false;
    const markNotReady = (): void => {
      node.isReady = false;
    };
    const evict = (): void => [...node.pods.keys()].forEach((uid) => void this.delete(uid, false));
    clock.after(NOT_READY_MS, ifStillOut(markNotReady));
    clock.after(NOT_READY_MS + TOLERATION_MS, ifStillOut(evict));
  }

  mend(node: Node): void {
    node.state = "up";
    node.isReady = true;
    for (const uid of node.pods.keys()) this.#sync(node, uid);
    this.#schedule();
  }

  #schedule(): void {
    const { api, scenario, random } = this.#world;
    const sizeOf = (uid: string): number => api.pods.get(uid)?.requests.memory ?? 0;
    const load = (node: Node): number => [...node.pods.keys()].reduce((sum, uid) => sum + sizeOf(uid), 0);
    for (const [uid, avoid] of this.#pending) {
      const selected = this.all.filter(
        ({ pool }) => pool === api.pods.get(uid)?.placement.nodeSelector?.pool,
      );
      const obstacle = selected.length > 0 ? NO_ROOM : NO_MATCH;
      const takes = ({ name }: Node): boolean =>
        name !== this.reserved || api.pods.get(uid)?.role === "appmaster";
      const hasRoom = (node: Node): boolean =>
        node.isReady && takes(node) && load(node) + sizeOf(uid) <= scenario.podsPerNode;
      const node = random.pick(
        selected.filter((candidate) => hasRoom(candidate) && !avoid.includes(candidate.name)),
      );
      if (node) {
        this.#pending.delete(uid);
        node.pods.set(uid, undefined);
        api.editPod(uid, { node: node.name, state: { is: "unclaimed", obstacle: STARTING } });
        this.#sync(node, uid);
      } else if (Object(api.pods.get(uid)?.state).obstacle !== obstacle) {
        api.editPod(uid, { state: { is: "waiting", obstacle } });
      }
    }
  }

  /** The kubelet, a moment later, makes one pod what the API server says that it should be. */
  #sync(node: Node, uid: string): void {
    const { api, clock, random } = this.#world;
    clock.after(random.between(500, 2500), () => {
      if (node.state !== "up" || !node.pods.has(uid)) return;
      const pod = api.pods.get(uid);
      const process = node.pods.get(uid);
      if (!pod || pod.goneByMs !== undefined) this.#remove(node, uid, process);
      else if (!process) this.#start(node, pod);
      else if (!process.isAlive && pod.state.is === "running")
        this.exit(pod, process, { is: "dead", reason: "ended" });
    });
  }

  #start(node: Node, pod: Pod): void {
    const process = new Process(this.#world.clock, node);
    node.pods.set(pod.uid, process);
    this.#world.api.editPod(pod.uid, { state: { is: "running" } });
    this.#world.boot(pod, process);
  }

  #remove(node: Node, uid: string, process: Process | undefined): void {
    if (process) process.isAlive = false;
    node.pods.delete(uid);
    this.#world.api.dropPod(uid);
    this.#schedule();
  }
}
