import type { PodRole, Role } from "../api/names.ts";

/** A worker pod's name within its job. The epoch keeps two AppMasters from choosing the same one. */
export function workerSlot(role: Role, epoch: number, serial: number): string {
  return `${role}-${epoch}-${serial}`;
}

export function appMasterSlot(epoch: number): string {
  return `appmaster-${epoch}`;
}

export function parseSlot(slot: string): { role: PodRole; epoch: number } | undefined {
  const [, role, epoch] = /^(appmaster|map|reduce)-(\d+)/.exec(slot) ?? [];
  return role === undefined ? undefined : { role: role as PodRole, epoch: Number(epoch) };
}
