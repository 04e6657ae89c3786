/** `mapreduce submit --print`. The same files always give the same text, so a tool that compares sees no change. */
import { JobError } from "../../api/job-error.ts";
import { FILES_ANNOTATION } from "../../api/names.ts";
import type { JobSpec } from "../../api/spec.ts";
import type { ManifestFile } from "../job/manifest.ts";
import { filesDigestOf } from "./same-job.ts";
import { type Folders, submissionOf } from "./submission.ts";

export interface Rendering {
  name: string;
  namespace: string | undefined;
  /** For a schedule, that of its template. */
  spec: JobSpec;
  folders: Folders;
}

/** The ConfigMaps come first, so that no pod waits for one. */
export async function documentsOf(
  { job, cronJob, configMaps }: ManifestFile,
  { name, namespace, spec, folders }: Rendering,
): Promise<object[]> {
  const draft = await submissionOf(name, spec, folders);
  const [upload] = draft.uploads ?? [];
  if (upload) {
    const what = typeof upload.from === "string" ? upload.from : "The module";
    const advice = "Put it on a volume or in a bucket and give its full path, or submit without --print.";
    throw new JobError(
      "InvalidSpec",
      `${what} is of this machine, and cannot travel in a ConfigMap, which takes no input, no folders and at most 1 MB. ${advice}`,
    );
  }
  const digest = await filesDigestOf(draft);
  const { spec: sent, configMap } = await submissionOf(name, spec, folders, digest?.slice(0, 8));
  const { apiVersion, kind, metadata } = cronJob ?? job;
  const annotations = digest
    ? { ...Object(metadata?.annotations), [FILES_ANNOTATION]: digest }
    : metadata?.annotations;
  const own = {
    apiVersion,
    kind,
    metadata: { name, labels: metadata?.labels, annotations },
    spec: cronJob ? { ...cronJob.spec, jobTemplate: { ...cronJob.spec.jobTemplate, spec: sent } } : sent,
  };
  const documents = [
    ...configMaps.map((each) => ({ apiVersion: "v1", ...each })),
    ...(configMap ? [configMap] : []),
    own,
  ];
  return documents.map((each) => ({ ...each, metadata: { ...each.metadata, namespace } }));
}
