/** A pod's name within its job. Its label, its variable and the operator's protocol all call that its `slot`. */
import type { PodRole, Role } from "../api/names.ts";

/** The epoch keeps two AppMasters from choosing the same name. `step` is the one whose settings shape the pod. */
export function workerName(
  { role, step }: { role: Role; step: number },
  epoch: number,
  serial: number,
): string {
  return `${role}-${epoch}-${serial}${step === 0 ? "" : `-s${step}`}`;
}

export function appMasterName(epoch: number): string {
  return `appmaster-${epoch}`;
}

export function parsePodName(name: string): { role: PodRole; epoch: number; step: number } | undefined {
  const [, role, epoch, step = 0] = /^(appmaster|map|reduce)-(\d+)(?:-\d+-s(\d+))?/.exec(name) ?? [];
  return role === undefined ? undefined : { role: role as PodRole, epoch: Number(epoch), step: Number(step) };
}
