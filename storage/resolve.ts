import { JobError } from "../api/job-error.ts";
import { type Storage, schemeOf } from "./storage.ts";
import { VolumeStorage } from "./volume.ts";

export function storageFor(path: string): Storage {
  const scheme = schemeOf(path);
  if (scheme === undefined) return new VolumeStorage();
  throw new JobError(
    "InvalidSpec",
    `${path}: ${scheme}:// is not supported. Use a path on a mounted volume.`,
  );
}
