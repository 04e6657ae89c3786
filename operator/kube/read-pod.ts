/** What a pod's status comes to. A pod is judged by its main container, so sidecars are harmless. */
import { clip } from "../../api/limits.ts";
import { MAIN_CONTAINER, SLOT_LABEL, UID_LABEL } from "../../api/names.ts";
import type { KubeObject } from "../../platform/kube/resources.ts";
import { parsePodName } from "../../platform/pod-names.ts";
import { RUNTIME_NAME } from "../../platform/portable-node.ts";
import type { Obstacle, Pod, PodState } from "../core/model.ts";
import type { NodeSelectorTerm, Placement } from "../core/nodes.ts";
import { type SizedPodSpec, totalOf } from "./read-resources.ts";

interface Explanation {
  reason?: string;
  message?: string;
}

interface Termination extends Explanation {
  exitCode: number;
  startedAt?: string;
  finishedAt?: string;
}

interface ContainerStatus {
  name: string;
  image?: string;
  state?: { waiting?: Explanation; running?: object; terminated?: Termination };
}

interface PodSpec extends SizedPodSpec, Pick<Placement, "nodeSelector" | "tolerations"> {
  nodeName?: string;
  schedulingGates?: { name: string }[];
  affinity?: {
    nodeAffinity?: {
      requiredDuringSchedulingIgnoredDuringExecution?: { nodeSelectorTerms: NodeSelectorTerm[] };
    };
  };
}

export interface PodObject extends KubeObject {
  spec: PodSpec;
  status?: Explanation & {
    phase?: string;
    startTime?: string;
    conditions?: (Explanation & { type: string; status: string })[];
    initContainerStatuses?: ContainerStatus[];
    containerStatuses?: ContainerStatus[];
  };
}

const DETAIL_CHARS = 1000;
const ORDINARY_WAITS = ["ContainerCreating", "PodInitializing"];
const IMAGE_WAITS = ["ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName"];
const WRONG_ARCHITECTURE =
  /exec format error|no match for platform|no matching manifest|no image found in .* for arch/;
const CHOOSE_NODES =
  "Use an image built for the node's architecture, or choose nodes by kubernetes.io/arch in podTemplate.";
/** A main container that fails this soon, without a line of a worker's log, never became a worker. */
const STILLBORN_MS = 5000;
const WORKER_LOG_LINE = '{"level"';
const KILLED = [137, 143];
/** A drain, a preemption, or a node that shuts down in order. */
const ANNOUNCED = ["EvictionByEvictionAPI", "PreemptionByScheduler", "TerminationByKubelet"];
/** The condition that Kueue gives a pod before it takes its quota back. */
const STOPPED_BY_KUEUE = "TerminationTarget";
const STARTING: Obstacle = { kind: "Start", message: "is starting." };

/** The next step, by what Kubernetes says. */
export type Advice = readonly [sign: RegExp, step: string][];

export const MISSING_ADVICE: Advice = [
  [/configmap "[^"]*" not found/, "Create the ConfigMap in the job's namespace, or correct its name."],
  [/secret "[^"]*" not found/, "Create the Secret in the job's namespace, or correct its name."],
  [/non-existent \w+ key|couldn't find key/, "Add the key, or correct its name."],
];
/** By which limit the pod's own files have broken. A node that is short of disk evicts in other words. */
const DISK_ADVICE: Advice = [
  [/EmptyDir volume "mapreduce-scratch"/, "Raise scratch.size"],
  [/EmptyDir volume/, "Raise that volume's sizeLimit"],
  [
    /ephemeral local storage usage exceeds|exceeded its local ephemeral storage limit/,
    "Raise its resources.limits.ephemeral-storage",
  ],
];
const SCHEDULING_ADVICE: Advice = [
  [
    /persistentvolumeclaim "[^"]*" not found/,
    "Create the claim in the job's namespace, or correct its name.",
  ],
  [/persistent ?volume|volume node affinity/i, "See what its claim waits for, with kubectl describe pvc."],
];

/** Undefined for a pod that only borrows the operator's labels. */
export function readPod(object: PodObject, nowMs: number): Pod | undefined {
  const { uid, name: objectName, namespace = "", labels = {}, deletionTimestamp } = object.metadata;
  const { [UID_LABEL]: jobUid, [SLOT_LABEL]: name = "" } = labels;
  const place = parsePodName(name);
  if (!place || !jobUid) return undefined;
  const goneByMs = deletionTimestamp === undefined ? undefined : Date.parse(deletionTimestamp);
  const state = misfitOf(object) ?? deathOf(object) ?? lifeOf(object);
  return {
    uid,
    name,
    namespace,
    jobUid,
    objectName,
    ...place,
    node: object.spec.nodeName,
    state,
    requests: { ...totalOf(object.spec, "requests"), pods: 1 },
    limits: totalOf(object.spec, "limits"),
    placement: object.spec.nodeName ? {} : placementOf(object.spec),
    seenAtMs: nowMs,
    goneByMs,
  };
}

function placementOf({ nodeSelector, affinity, tolerations }: PodSpec): Placement {
  const required = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
  return { nodeSelector, terms: required?.nodeSelectorTerms, tolerations };
}

/**
 * A pod that cannot run the runtime in its image is a fault and not a loss, since the next would fare no better.
 * It stays, so that the status can say why until the job's deadline for faults.
 */
function misfitOf({ metadata, status = {} }: PodObject): PodState | undefined {
  const installer = status.initContainerStatuses?.find(({ name }) => name === RUNTIME_NAME);
  const main = status.containerStatuses?.find(({ name }) => name === MAIN_CONTAINER);
  if (!installer || metadata.deletionTimestamp !== undefined || status.reason) return undefined;
  const message = installerFault(installer) ?? (main && startFault(main));
  if (message === undefined) return undefined;
  return { is: "waiting", obstacle: { kind: "Fault", cause: "Runtime", message } };
}

function installerFault({ image, state }: ContainerStatus): string | undefined {
  const end = state?.terminated;
  if (end?.reason === "OOMKilled" && end.exitCode !== 0)
    return "ran out of memory while it copied the runtime. Raise its resources.limits.memory.";
  if (!end || !WRONG_ARCHITECTURE.test(end.message ?? "")) return undefined;
  return `cannot run the operator's image ${image}${detail(end)}. ${CHOOSE_NODES}`;
}

function startFault({ image, state }: ContainerStatus): string | undefined {
  const end = state?.terminated;
  if (!end || !neverRan(end)) return undefined;
  const advice = WRONG_ARCHITECTURE.test(end.message ?? "")
    ? CHOOSE_NODES
    : "Use a Linux image, and check what it or the job sets in NODE_OPTIONS, LD_PRELOAD and workingDir.";
  return `cannot run the worker in the image ${image}${detail(end)}. ${advice}`;
}

function neverRan({ reason, message = "", exitCode, startedAt = "", finishedAt = "" }: Termination): boolean {
  // The container runtime's other errors, such as a timeout, may pass.
  if (reason === "StartError" || reason === "ContainerCannotRun") return /exec|chdir|mounting/.test(message);
  const hasComplaint = exitCode !== 0 && !KILLED.includes(exitCode) && !message.includes(WORKER_LOG_LINE);
  return reason === "Error" && hasComplaint && Date.parse(finishedAt) - Date.parse(startedAt) <= STILLBORN_MS;
}

function deathOf({ metadata, status = {} }: PodObject): PodState | undefined {
  const main = status.containerStatuses?.find(({ name }) => name === MAIN_CONTAINER)?.state?.terminated;
  const disruption = status.conditions?.find(
    ({ type, status }) => ["DisruptionTarget", STOPPED_BY_KUEUE].includes(type) && status === "True",
  );
  if (main?.reason === "OOMKilled") {
    return { is: "overused", reason: "ran out of memory (OOMKilled). Raise its resources.limits.memory" };
  }
  if (status.reason === "Evicted") return kubeletEviction(status);
  if (disruption) {
    const isAnnounced = disruption.type === STOPPED_BY_KUEUE || ANNOUNCED.includes(disruption.reason ?? "");
    return { is: "dead", reason: `was evicted${detail(disruption)}`, isAnnounced };
  }
  if (metadata.deletionTimestamp !== undefined) return { is: "dead", reason: "was deleted" };
  if (main) return { is: "dead", reason: `exited with code ${main.exitCode}${detail(main)}` };
  if (status.phase !== "Failed" && status.phase !== "Succeeded") return undefined;
  const init = status.initContainerStatuses?.find(({ state }) => state?.terminated?.exitCode);
  if (!init?.state?.terminated) return { is: "dead", reason: `ended${detail(status)}` };
  return { is: "dead", reason: `failed in its init container ${init.name}${detail(init.state.terminated)}` };
}

/** Neither kind counts as announced, since the job's next pod may bring the same on itself. */
function kubeletEviction(status: Explanation): PodState {
  const advice = adviceOn(status.message, DISK_ADVICE);
  if (advice)
    return { is: "overused", reason: `was evicted because its disk is full${detail(status)}. ${advice}` };
  const reserve = "Ask for what it uses, in scratch.size and resources.requests";
  return { is: "dead", reason: `was evicted by its node${detail(status)}. ${reserve}` };
}

/** A queue may serve many namespaces, so jobs take turns for it as they do for the nodes. */
function gateObstacle(gates: readonly { name: string }[]): Obstacle {
  const message = `waits in a queue, behind the scheduling gate ${gates.map(({ name }) => name).join(" and ")}.`;
  return { kind: "Capacity", lacks: [], isGated: true, message };
}

function lifeOf({ spec, status = {} }: PodObject): PodState {
  const { initContainerStatuses = [], containerStatuses = [], conditions = [] } = status;
  const main = containerStatuses.filter(({ name }) => name === MAIN_CONTAINER);
  if (main[0]?.state?.running) return { is: "running" };
  if (spec.schedulingGates?.length) return { is: "waiting", obstacle: gateObstacle(spec.schedulingGates) };
  if (spec.nodeName && !status.startTime) return { is: "unclaimed", obstacle: STARTING };

  const unplaced = conditions.find(
    ({ type, reason }) => type === "PodScheduled" && reason === "Unschedulable",
  );
  if (unplaced && !spec.nodeName) return { is: "waiting", obstacle: schedulingObstacle(unplaced) };
  const stuck = [...initContainerStatuses, ...main]
    .map(({ state }) => state?.waiting)
    .find((waiting) => waiting?.reason && !ORDINARY_WAITS.includes(waiting.reason));
  return { is: "waiting", obstacle: stuck ? containerObstacle(stuck) : STARTING };
}

function schedulingObstacle({ message = "" }: Explanation): Obstacle {
  // What follows the first sentence is about preemption, and only repeats it.
  const said = detail({ message: message.split(". ")[0] });
  const shortages = message.matchAll(/(?:Insufficient|Too many) ([\w./-]*\w)/g);
  const lacks = [...new Set([...shortages].flatMap(([, name]) => name ?? []))];
  if (lacks.length > 0) {
    return {
      kind: "Capacity",
      lacks,
      message: `waits for room on a node${said}. Add nodes, or lower its resources.`,
    };
  }
  if (/waiting for ephemeral volume controller/.test(message)) return STARTING;
  const advice = adviceOn(message, SCHEDULING_ADVICE) ?? "Check its node selection, and the nodes' taints.";
  return { kind: "Fault", cause: "Scheduling", message: `cannot be scheduled${said}. ${advice}` };
}

function containerObstacle(waiting: Explanation): Obstacle {
  const { reason = "", message = "" } = waiting;
  if (IMAGE_WAITS.includes(reason)) {
    const advice = WRONG_ARCHITECTURE.test(message)
      ? CHOOSE_NODES
      : "Check the image's name and the pull secrets.";
    return { kind: "Fault", cause: "Image", message: `cannot get its image${detail(waiting)}. ${advice}` };
  }
  const advice = adviceOn(message, MISSING_ADVICE) ?? "Correct the job's pod settings.";
  return { kind: "Fault", cause: "Container", message: `cannot start${detail(waiting)}. ${advice}` };
}

export function adviceOn(message: string | undefined, table: Advice): string | undefined {
  return table.find(([sign]) => sign.test(message ?? ""))?.[1];
}

export function detail({ reason, message }: Explanation): string {
  const text = (message ?? reason ?? "").trim().replace(/\.$/, "");
  return text && `: ${clip(text, DETAIL_CHARS)}`;
}
