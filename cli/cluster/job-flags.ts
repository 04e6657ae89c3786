/** What flags add to a job that has no manifest to say it. */
import { randomBytes } from "node:crypto";
import { JobError } from "../../api/job-error.ts";
import type { JobSpec } from "../../api/spec.ts";

const NAME_CHARS = 40;

export interface PodFlags {
  image?: string | undefined;
  claim?: readonly string[];
  envFromSecret?: readonly string[];
}

type PodSettings = Pick<JobSpec, "image" | "envFrom" | "volumes" | "volumeMounts">;

/** A title may hold anything, and a name in Kubernetes may not. */
export function nameFrom(title: string | undefined, fallback: string): string {
  const words = (title ?? "")
    .toLowerCase()
    .slice(0, NAME_CHARS)
    .match(/[a-z0-9]+/g) ?? [fallback];
  return words.join("-");
}

export function uniqueName(title: string | undefined, fallback: string): string {
  return `${nameFrom(title, fallback)}-${randomBytes(4).toString("hex")}`;
}

export function podSettings(
  { image, claim = [], envFromSecret = [] }: PodFlags,
  base: PodSettings = {},
): PodSettings {
  const volumes = [...(base.volumes ?? [])];
  const volumeMounts = [...(base.volumeMounts ?? [])];
  for (const text of claim) {
    const [, claimName, mountPath] = /^([^:/]+):(\/.*)$/s.exec(text) ?? [];
    if (!claimName || !mountPath)
      throw new JobError("InvalidSpec", `--claim ${text}: write NAME:MOUNTPATH, as in data:/data.`);
    // A pod that has one claim as two volumes never starts.
    const known = volumes.find((volume) => Object(volume.persistentVolumeClaim).claimName === claimName);
    const name = known?.name ?? `claim-${volumes.length}`;
    if (!known) volumes.push({ name, persistentVolumeClaim: { claimName } });
    volumeMounts.push({ name, mountPath });
  }
  const envFrom = [...(base.envFrom ?? []), ...envFromSecret.map((name) => ({ secretRef: { name } }))];
  return {
    image: image ?? base.image,
    envFrom: ifAny(envFrom),
    volumes: ifAny(volumes),
    volumeMounts: ifAny(volumeMounts),
  };
}

function ifAny<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}
