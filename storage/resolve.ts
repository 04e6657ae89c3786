import { JobError } from "../api/job-error.ts";
import type { S3Spec } from "../api/spec/s3.ts";
import { lateStorage } from "./late.ts";
import { joinPath, rootOf, type Storage, type StorageResolver, schemeOf } from "./storage.ts";
import { VolumeStorage } from "./volume/volume.ts";

export interface Place {
  path: string;
  s3?: S3Spec | undefined;
}

/** By their settings. They last as long as the process, so that its attempts share connections. */
const s3Storages = new Map<string, Storage>();
const azure = lateStorage(async () => new (await import("./azure/azure.ts")).AzureStorage());
const gcs = lateStorage(async () => new (await import("./gcs/gcs.ts")).GcsStorage());

/** Gives each of a job's paths its storage, with the endpoint and the credentials that the spec names for it. */
export function storageResolver(
  inputs: readonly Place[],
  output: Place,
  checkpoint?: Place,
): StorageResolver {
  return (path, input) => {
    const isCheckpoint = checkpoint?.s3 !== undefined && path === checkpoint.path;
    const owner = inputs[input ?? -1] ?? (isCheckpoint ? checkpoint : ownerOf(path, inputs, output));
    return storageAt({ path, s3: owner?.s3 });
  };
}

/** A module or a side file has no settings of its own. It borrows those of its bucket, or else the first. */
function ownerOf(path: string, inputs: readonly Place[], output: Place): Place | undefined {
  if (joinPath(path, "").startsWith(joinPath(output.path, ""))) return output;
  const places = [...inputs, output];
  return places.find((place) => serverOf(place.path) === serverOf(path)) ?? places.find(({ s3 }) => s3);
}

function serverOf(path: string): string {
  return rootOf(path).replace(/^s3a:/i, "s3:");
}

function storageAt({ path, s3 = {} }: Place): Storage {
  const scheme = schemeOf(path)?.toLowerCase();
  if (scheme === undefined) return new VolumeStorage();
  if (scheme === "az") return azure;
  if (scheme === "gs") return gcs;
  if (scheme === "webhdfs" || scheme === "swebhdfs") {
    const load = async (): Promise<Required<Storage>> => new (await import("./hdfs/hdfs.ts")).HdfsStorage();
    return { ...lateStorage(load), locate: async (file) => (await load()).locate(file) };
  }
  if (scheme === "s3" || scheme === "s3a") {
    const storage =
      s3Storages.get(JSON.stringify(s3)) ??
      lateStorage(async () => new (await import("./s3/s3.ts")).S3Storage(s3));
    s3Storages.set(JSON.stringify(s3), storage);
    return storage;
  }
  const advice =
    scheme === "hdfs"
      ? "Write webhdfs://NAMENODE:9870/PATH, with the NameNode's HTTP port."
      : "Use s3://, az://, gs://, webhdfs:// or a path on a mounted volume.";
  throw new JobError(
    "InvalidSpec",
    `${path.replace(/\/\/[^/]*@/, "//")}: ${scheme}:// is not supported. ${advice}`,
  );
}
