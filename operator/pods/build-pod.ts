/** A job's pods and its Secret, made from its spec alone. What is set here, no template can change. */

import { createHash } from "node:crypto";
import {
  API_VERSION,
  JOB_LABEL,
  KIND,
  MAIN_CONTAINER,
  type PodRole,
  ROLE_LABEL,
  SLOT_LABEL,
  UID_LABEL,
} from "../../api/names.ts";
import { hasPython } from "../../api/steps.ts";
import { present } from "../../platform/assert.ts";
import { encryptedControlUrl } from "../../platform/control/encryption.ts";
import { POD_VARIABLES, podVariables } from "../../platform/pod-environment.ts";
import { parsePodName } from "../../platform/pod-names.ts";
import { surroundingsOf } from "../../platform/surroundings.ts";
import { appMasterTokenOf, workerTokenOf } from "../../platform/transport/tokens.ts";
import type { Job, PodOrder } from "../core/model.ts";
import type { Settings } from "../settings.ts";
import { avoiding, preferring, withTolerations } from "./placement.ts";
import { type PodParts, withRuntime } from "./runtime.ts";
import { type Container, mainOf, patch, SCRATCH_MOUNT, type Template, templateOf } from "./template.ts";

/** The AppMaster's heartbeats and the workers' shuffle. The chart's NetworkPolicy names it too. */
const JOB_PORT = 7070;
const NAME_STEM_CHARS = 32;

const DEFAULT_REQUESTS = {
  appmaster: { cpu: "100m", memory: "128Mi" },
  worker: { cpu: "500m", memory: "512Mi" },
};

export interface PodContext {
  settings: Pick<Settings, "image" | "imagePullPolicy" | "controlUrl" | "podTemplate" | "pythonImage">;
  signingKey: string;
  installation: string;
  avoidNodes: readonly string[];
}

/** With the uid in it, a job that is made again never meets its predecessor's pods. */
export function objectNameOf({ name, uid }: Job, nameInJob: string): string {
  return `${name.slice(0, NAME_STEM_CHARS).replace(/[.-]+$/, "")}-${uid.slice(0, 8)}-${nameInJob}`;
}

export function buildSecret(job: Job, signingKey: string): object {
  const appmaster = appMasterTokenOf(signingKey, job.uid);
  return {
    metadata: {
      name: secretName(job, signingKey),
      labels: { [JOB_LABEL]: job.name },
      ownerReferences: ownersOf(job),
    },
    immutable: true,
    stringData: { appmaster, worker: workerTokenOf(appmaster) },
  };
}

export function buildPod(job: Job, order: PodOrder, context: PodContext): object {
  const { name, role } = order;
  const template = templateOf(job.spec, order, context.settings.podTemplate);
  const labels = { [JOB_LABEL]: job.name, [UID_LABEL]: job.uid, [ROLE_LABEL]: role, [SLOT_LABEL]: name };
  const { pod, main } = withImage(job, order, template, context);
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: {
      name: objectNameOf(job, name),
      labels: { ...job.podLabels, ...template.metadata?.labels, ...labels },
      annotations: template.metadata?.annotations,
      ownerReferences: ownersOf(job),
    },
    spec: {
      ...pod,
      restartPolicy: "Never",
      containers: [main, ...template.spec.containers.filter(({ name }) => name !== MAIN_CONTAINER)],
      tolerations: withTolerations(template.spec.tolerations),
      affinity: preferring(avoiding(template.spec.affinity, context.avoidNodes), order.preferredHost),
    },
  };
}

/** An AppMaster runs no user code, so it always has the runtime's image. */
function withImage(job: Job, order: PodOrder, template: Template, context: PodContext): PodParts {
  const { image, imagePullPolicy } = context.settings;
  const runtime = { image: job.status.runtime?.image ?? image, imagePullPolicy };
  const shaped = mainOf(template);
  const ownImage = shaped.image ?? (hasPython(job.spec) ? context.settings.pythonImage : undefined);
  const main = mainContainer(job, order, { ...shaped, image: ownImage }, context);
  if (order.role !== "appmaster" && main.image && main.image !== runtime.image)
    return withRuntime({ pod: template.spec, main }, runtime);
  return { pod: template.spec, main: { imagePullPolicy, ...main, image: runtime.image } };
}

function mainContainer(job: Job, order: PodOrder, shaped: Container, context: PodContext): Container {
  const program = programOf(order.role);
  const own = environmentOf(job, order, context);
  const { requests, limits } = shaped.resources ?? {};
  // A limit is also a request, which a default must not undercut or exceed.
  const wanted = { ...DEFAULT_REQUESTS[program], ...(program === "worker" && scratchRequestOf(job)) };
  const defaults = Object.entries(wanted).filter(([resource]) => !limits?.[resource]);
  return {
    ...shaped,
    command: undefined,
    args: [program],
    env: [
      ...(shaped.env ?? []).filter(({ name }) => !own.some((variable) => variable.name === name)),
      ...own,
    ],
    resources: { ...shaped.resources, requests: { ...Object.fromEntries(defaults), ...requests } },
  };
}

/** The size of an emptyDir is only a limit, and reserves nothing on the node. */
function scratchRequestOf({ spec: { scratch } }: Job): object {
  return scratch && !scratch.storageClassName ? { "ephemeral-storage": String(scratch.size) } : {};
}

function environmentOf(job: Job, { name, role }: PodOrder, context: PodContext): { name: string }[] {
  const { controlUrl } = context.settings;
  const isEncrypted = job.status.runtime?.encrypted;
  const literals = podVariables({
    controlUrl: isEncrypted
      ? encryptedControlUrl(controlUrl, { program: programOf(role), jobUid: job.uid })
      : controlUrl,
    encrypted: isEncrypted,
    jobName: job.name,
    jobUid: job.uid,
    epoch: present(parsePodName(name), `the epoch of the pod ${name}`).epoch,
    slot: name,
    port: JOB_PORT,
    // A folder below the mount, so that the worker can make and remove it.
    scratch: `${SCRATCH_MOUNT}/worker`,
    launcher: "operator",
    ...(role === "appmaster" && { installation: context.installation, namespace: job.namespace }),
    ...(role === "appmaster" &&
      job.spec.checkpoint && { chartSurroundings: chartSurroundingsOf(job, context) }),
  });
  const sources = {
    [POD_VARIABLES.podUid]: { fieldRef: { fieldPath: "metadata.uid" } },
    [POD_VARIABLES.node]: { fieldRef: { fieldPath: "spec.nodeName" } },
    [POD_VARIABLES.host]: { fieldRef: { fieldPath: "status.podIP" } },
    ...(role === "appmaster" && {
      [POD_VARIABLES.memoryRequest]: { resourceFieldRef: { resource: "requests.memory" } },
    }),
    [POD_VARIABLES.token]: {
      secretKeyRef: { name: secretName(job, context.signingKey), key: programOf(role) },
    },
  };
  return [
    ...Object.entries(literals).map(([name, value]) => ({ name, value })),
    ...Object.entries(sources).map(([name, valueFrom]) => ({ name, valueFrom })),
  ];
}

/** A checkpoint's keys cover what the chart gives the workers, which the spec does not show. */
function chartSurroundingsOf({ spec }: Job, { settings }: PodContext): string {
  const image = hasPython(spec) ? settings.pythonImage : undefined;
  return JSON.stringify(surroundingsOf([patch({}, { image }), settings.podTemplate]));
}

function programOf(role: PodRole): "appmaster" | "worker" {
  return role === "appmaster" ? role : "worker";
}

/** The name follows the tokens, so a job gets a new Secret if the signing key is ever replaced. */
function secretName(job: Job, signingKey: string): string {
  const mark = createHash("sha256").update(appMasterTokenOf(signingKey, job.uid)).digest("hex");
  return objectNameOf(job, `tokens-${mark.slice(0, 6)}`);
}

function ownersOf({ name, uid }: Job): object[] {
  return [{ apiVersion: API_VERSION, kind: KIND, name, uid, controller: true, blockOwnerDeletion: true }];
}
