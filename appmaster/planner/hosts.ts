/** Which machines hold each split's data. */
import * as z from "zod";
import { nameSchema } from "../../platform/protocol/fields.ts";
import type { BlockLocation } from "../../storage/storage.ts";
import type { Plan } from "./plan.ts";
import type { Split } from "./splits.ts";

/** As in Hadoop. */
const MAX_HOSTS = 10;

const withHostsSchema = z.object({ hosts: z.array(nameSchema) });

/** Those that hold at least half as much of it as the best one does, the best first. */
export function hostsOfSplit(split: Split, blocksOfFiles: Plan["blocks"]): string[] | undefined {
  if (!blocksOfFiles) return undefined;
  const heldBytes = new Map<string, number>();
  for (const [file, start, end] of split) {
    for (const block of blocksOfFiles[file] ?? []) {
      const bytes = Math.min(end, block.end) - Math.max(start, block.start);
      if (bytes > 0) for (const host of block.hosts) heldBytes.set(host, (heldBytes.get(host) ?? 0) + bytes);
    }
  }
  const ranked = [...heldBytes].sort(([, a], [, b]) => b - a).slice(0, MAX_HOSTS);
  const mostBytes = Math.max(...ranked.map(([, bytes]) => bytes));
  return ranked.filter(([, bytes]) => 2 * bytes >= mostBytes).map(([host]) => host);
}

/** A module's splits carry their own. */
export function hostsOfModuleSplit(split: unknown): string[] | undefined {
  return withHostsSchema.safeParse(split).data?.hosts.slice(0, MAX_HOSTS);
}

/** Gives a function that copies blocks so that all of them share one string for each machine. */
export function sharingHosts(): (blocks: readonly BlockLocation[]) => BlockLocation[] {
  const names = new Map<string, string>();
  const shared = (name: string): string => {
    if (!names.has(name)) names.set(name, name);
    return names.get(name) ?? name;
  };
  return (blocks) => blocks.map(({ start, end, hosts }) => ({ start, end, hosts: hosts.map(shared) }));
}
