/** Which machines hold each split's data. */
import * as z from "zod";
import { mapAtOnce } from "../../platform/concurrency.ts";
import { nameSchema } from "../../platform/protocol/task.ts";
import type { BlockLocation, StorageResolver } from "../../storage/storage.ts";
import type { InputFile, Plan } from "./plan.ts";
import type { Split } from "./splits.ts";

/** As in Hadoop. */
const MAX_HOSTS = 10;

const withHostsSchema = z.object({ hosts: z.array(nameSchema) });

/** For each split, or undefined if no storage of the input has blocks. */
export async function locateSplits(
  splits: readonly Split[],
  files: readonly InputFile[],
  storageFor: StorageResolver,
): Promise<string[][] | undefined> {
  if (splits.length === 0) return undefined;
  const oneOfEachInput = new Map(files.map(({ input, path }) => [input, path]));
  if (![...oneOfEachInput].some(([input, path]) => storageFor(path, input).locate)) return undefined;
  const blocks = await mapAtOnce(files, async ({ path, input }) => storageFor(path, input).locate?.(path));
  return splits.map((split) => hostsOfSplit(split, blocks));
}

/** Those that hold at least half as much of it as the best one does, the best first. */
export function hostsOfSplit(
  split: Split,
  blocksOfFiles: readonly (readonly BlockLocation[] | undefined)[],
): string[] {
  const heldBytes = new Map<string, number>();
  for (const [file, start, end] of split) {
    for (const block of blocksOfFiles[file] ?? []) {
      const bytes = Math.min(end, block.end) - Math.max(start, block.start);
      if (bytes > 0) for (const host of block.hosts) heldBytes.set(host, (heldBytes.get(host) ?? 0) + bytes);
    }
  }
  const ranked = [...heldBytes].sort(([, a], [, b]) => b - a).slice(0, MAX_HOSTS);
  return ranked.filter(([, bytes]) => 2 * bytes >= (ranked[0]?.[1] ?? 0)).map(([host]) => host);
}

/** A module's splits carry their own. */
export function splitHostsOf({ hosts, moduleSplits }: Plan): string[][] | undefined {
  return (
    moduleSplits?.map((split) => withHostsSchema.safeParse(split).data?.hosts.slice(0, MAX_HOSTS) ?? []) ??
    hosts
  );
}
