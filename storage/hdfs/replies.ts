import { hostname } from "node:os";
import { posix } from "node:path";
import * as z from "zod";
import type { BlockLocation, Entry } from "../storage.ts";

const fileStatus = z.object({
  pathSuffix: z.string(),
  type: z.string(),
  length: z.number(),
  fileId: z.number().optional(),
  modificationTime: z.number(),
});

export const statusReply = z.object({ FileStatus: fileStatus });

export const listingReply = z.object({
  DirectoryListing: z.object({
    partialListing: z.object({ FileStatuses: z.object({ FileStatus: z.array(fileStatus) }) }),
    remainingEntries: z.number(),
  }),
});

export const blocksReply = z.object({
  BlockLocations: z.object({
    BlockLocation: z.array(z.object({ offset: z.number(), length: z.number(), hosts: z.array(z.string()) })),
  }),
});

/** False is a failure. A NameNode's answer to a rename with options has no body. */
export const doneReply = z.object({ boolean: z.boolean().optional() });

export function entryOf(path: string, status: z.infer<typeof fileStatus>): Entry {
  const { type, length, fileId, modificationTime } = status;
  const other = type === "DIRECTORY" ? "folder" : "other";
  return {
    path,
    name: posix.basename(path),
    kind: type === "FILE" ? "file" : other,
    sizeBytes: length,
    // A rename changes none of these.
    version: `${fileId}-${length}-${modificationTime}`,
    modifiedAtMs: modificationTime,
  };
}

export function blocksOf({ BlockLocations }: z.infer<typeof blocksReply>): BlockLocation[] {
  return BlockLocations.BlockLocation.map(({ offset, length, hosts }) => ({
    start: offset,
    end: offset + length,
    // A DataNode that goes by such a name can be read only from its own machine, so that is this one.
    hosts: hosts.map((host) => (["localhost", "127.0.0.1"].includes(host) ? hostname() : host)),
  }));
}
