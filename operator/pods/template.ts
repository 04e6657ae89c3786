/** The part of a pod that users may shape: the defaults, and each layer of settings merged over them. */

import * as z from "zod";
import { UPLOAD_GRACE_SECONDS } from "../../api/defaults.ts";
import { MAIN_CONTAINER, type PodRole } from "../../api/names.ts";
import type { JobSpec } from "../../api/spec.ts";
import { stepsOf } from "../../api/steps.ts";
import { validate } from "../../api/validation.ts";
import { present } from "../../platform/assert.ts";
import { configMapMount, moduleMount, s3SecretMount } from "../../platform/mounts.ts";
import type { PodPool } from "../core/model.ts";
import { strategicMerge } from "./strategic-merge.ts";

export const SCRATCH_MOUNT = "/var/run/mapreduce/scratch";
const JOB_USER = 1000;
/** For a worker with nothing to save. One that is deleted while Node still boots misses the signal, and lasts this long. */
const GRACE_SECONDS = 5;

const DO_NOT_DISRUPT = { "karpenter.sh/do-not-disrupt": "true" };

const fields = z.looseObject({});
const container = z.looseObject({
  name: z.string(),
  image: z.string().optional(),
  env: z.array(z.looseObject({ name: z.string() })).optional(),
  resources: z.looseObject({ requests: fields.optional(), limits: fields.optional() }).optional(),
  volumeMounts: z
    .array(z.looseObject({ name: z.string(), mountPath: z.string(), readOnly: z.boolean().optional() }))
    .optional(),
});
export type Container = z.infer<typeof container>;

const nodeTerm = z.looseObject({ matchFields: z.array(fields).optional() });
const nodeAffinity = z.looseObject({
  requiredDuringSchedulingIgnoredDuringExecution: z
    .object({ nodeSelectorTerms: z.array(nodeTerm) })
    .optional(),
  preferredDuringSchedulingIgnoredDuringExecution: z.array(fields).optional(),
});

/** Only what the operator itself reads. The API server checks the rest. */
const templateSchema = z.strictObject({
  metadata: z.looseObject({ labels: fields.optional(), annotations: fields.optional() }).optional(),
  spec: z.looseObject({
    containers: z.array(container),
    initContainers: z.array(container).optional(),
    volumes: z.array(z.looseObject({ name: z.string() })).optional(),
    tolerations: z.array(z.looseObject({ key: z.string().optional() })).optional(),
    affinity: z.looseObject({ nodeAffinity: nodeAffinity.optional() }).optional(),
  }),
});
export type Template = z.infer<typeof templateSchema>;

/** The defaults, then the chart's template, the job's fields, the job's template, and then the pool's own. */
export function templateOf(spec: JobSpec, pool: PodPool, chartTemplate: object): Template {
  const { image, env, envFrom, volumes, volumeMounts, serviceAccountName, priorityClassName } = spec;
  const automountServiceAccountToken = serviceAccountName ? true : undefined;
  const layers = [
    isCostlyToLose(spec, pool.role) ? { metadata: { annotations: DO_NOT_DISRUPT } } : {},
    chartTemplate,
    patch(
      { volumes, serviceAccountName, automountServiceAccountToken, priorityClassName },
      { image, env, envFrom, volumeMounts },
    ),
    spec.podTemplate,
    ...poolLayers(spec, pool),
  ];
  const merged = layers.reduce<unknown>(
    (base, layer) => strategicMerge(base, layer),
    defaultsOf(spec, pool.role),
  );
  return validate(templateSchema, merged, ["podTemplate"]);
}

/** A worker holds the only copy of its outputs, unless they go to a checkpoint or straight to the storage. */
function isCostlyToLose({ checkpoint, steps, reduce }: JobSpec, role: PodRole): boolean {
  return role === "appmaster" || (!checkpoint && (steps !== undefined || reduce?.tasks !== 0));
}

/** A step's own image wins over all that the job says, and so over an image in the template that it inherits. */
function poolLayers(spec: JobSpec, { role, step: index }: PodPool): unknown[] {
  if (role === "appmaster") return [patch({}, { resources: spec.appMaster?.resources })];
  const { resources, podTemplate } = present(stepsOf(spec)[index], `step ${index} of the job`)[role];
  const own = spec.steps?.[index];
  const image = patch({}, { image: own?.image });
  const inOrder = own?.[role]?.podTemplate ? [image, podTemplate] : [podTemplate, image];
  return [patch({}, { resources }), ...inOrder];
}

export function mainOf({ spec }: Template): Container {
  return spec.containers.find(({ name }) => name === MAIN_CONTAINER) ?? { name: MAIN_CONTAINER };
}

/** A template that sets these fields of the pod and of its main container. */
export function patch(pod: object, main: object): { spec: object } {
  return { spec: { ...pod, containers: [{ name: MAIN_CONTAINER, ...main }] } };
}

/** They pass the `restricted` level, with an image whose user is root and with a fresh claim too. */
function defaultsOf(spec: JobSpec, role: PodRole): object {
  const volumes = [
    { name: "mapreduce-tmp", mountPath: "/tmp", source: { emptyDir: {} } },
    ...(role === "appmaster" ? [...moduleVolumes(spec), ...fileVolumes(spec)] : [scratchVolume(spec)]),
    ...s3Volumes(spec),
  ];
  const pod = {
    enableServiceLinks: false,
    ...(role !== "appmaster" && {
      terminationGracePeriodSeconds: spec.checkpoint ? UPLOAD_GRACE_SECONDS : GRACE_SECONDS,
    }),
    automountServiceAccountToken: false,
    securityContext: {
      runAsNonRoot: true,
      runAsUser: JOB_USER,
      runAsGroup: JOB_USER,
      fsGroup: JOB_USER,
      fsGroupChangePolicy: "OnRootMismatch",
      seccompProfile: { type: "RuntimeDefault" },
    },
    volumes: volumes.map(({ name, source }) => ({ name, ...source })),
  };
  return patch(pod, {
    env: [{ name: "HOME", value: "/tmp" }],
    volumeMounts: volumes.map(({ name, mountPath }) => ({ name, mountPath })),
    terminationMessagePolicy: "FallbackToLogsOnError",
    securityContext: {
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ["ALL"] },
    },
  });
}

interface MountedVolume {
  name: string;
  mountPath: string;
  source: object;
}

function moduleVolumes({ module, steps = [] }: JobSpec): MountedVolume[] {
  return [
    ...moduleVolume(module, undefined),
    ...steps.flatMap((step, index) => moduleVolume(step.module, index)),
  ];
}

function moduleVolume(module: JobSpec["module"], step: number | undefined): MountedVolume[] {
  if (!module?.configMap) return [];
  const name = step === undefined ? "mapreduce-module" : `mapreduce-module-${step}`;
  const source = { configMap: { name: module.configMap.name, optional: true } };
  return [{ name, mountPath: moduleMount(step), source }];
}

function fileVolumes({ files = [] }: JobSpec): MountedVolume[] {
  const names = new Set(files.flatMap(({ configMap }) => configMap?.name ?? []));
  return [...names].map((name, index) => ({
    name: `mapreduce-files-${index}`,
    mountPath: configMapMount(files, name),
    source: { configMap: { name, optional: true } },
  }));
}

/** Optional, so that a missing Secret gets an error that names it, and not a pod that never starts. */
function s3Volumes({ input, output, checkpoint }: JobSpec): MountedVolume[] {
  const names = new Set([...input, output, checkpoint].flatMap((place) => place?.s3?.secretName ?? []));
  return [...names].map((secretName, index) => ({
    name: `mapreduce-s3-${index}`,
    mountPath: s3SecretMount(secretName),
    source: { secret: { secretName, optional: true } },
  }));
}

function scratchVolume({ scratch }: JobSpec): MountedVolume {
  const size = scratch && String(scratch.size);
  const storageClassName = scratch?.storageClassName;
  const claim = {
    accessModes: ["ReadWriteOnce"],
    storageClassName,
    resources: { requests: { storage: size } },
  };
  const source = storageClassName
    ? { ephemeral: { volumeClaimTemplate: { spec: claim } } }
    : { emptyDir: { sizeLimit: size } };
  return { name: "mapreduce-scratch", mountPath: SCRATCH_MOUNT, source };
}
