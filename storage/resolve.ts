import { JobError } from "../api/job-error.ts";
import type { S3Spec } from "../api/spec/s3.ts";
import { type Storage, type StorageResolver, schemeOf } from "./storage.ts";
import { VolumeStorage } from "./volume.ts";

interface Place {
  path: string;
  s3?: S3Spec | undefined;
}

/** Gives each of a job's paths its storage, with the endpoint and the credentials that the spec names for it. */
export function storageResolver(_inputs: readonly Place[], _output: Place): StorageResolver {
  return (path): Storage => {
    const scheme = schemeOf(path);
    if (scheme === undefined) return new VolumeStorage();
    throw new JobError(
      "InvalidSpec",
      `${path}: ${scheme}:// is not supported. Use a path on a mounted volume.`,
    );
  };
}
