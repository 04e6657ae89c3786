/** Whether a job in the cluster is the one that a submission would make. */
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { FILES_ANNOTATION, OUTPUT_NAMES } from "../../api/names.ts";
import { type JobSpec, MUTABLE_FIELDS } from "../../api/spec.ts";
import { type JobObject, readJob } from "../../operator/kube/read-job.ts";
import { sha256Of } from "../../platform/digest.ts";
import type { Submission } from "./submit.ts";

/** Each shipment has an id of its own, in the name of its ConfigMap and of its folder. */
const SHIPMENT_ID = new RegExp(`(?<=/${OUTPUT_NAMES.staging}/sent-)[0-9a-f]{8}|(?<=-)[0-9a-f]{8}(?=-files$)`);

/** Stands for the files that are sent along, if there are any. */
export async function filesDigestOf({ configMap, uploads = [] }: Submission): Promise<string | undefined> {
  if (!configMap && uploads.length === 0) return undefined;
  const digests: string[][] = [];
  for (const { from, to } of uploads) {
    const hash = createHash("sha256");
    for await (const bytes of typeof from === "string" ? createReadStream(from) : [from]) hash.update(bytes);
    digests.push([to.replace(SHIPMENT_ID, ""), hash.digest("hex")]);
  }
  return sha256Of([configMap?.binaryData, digests]);
}

/** What differs, in words. The fields that may change while a job runs do not count. */
export function differenceOf(
  job: JobObject,
  spec: JobSpec,
  filesDigest: string | undefined,
): string | undefined {
  const ours = comparable(spec);
  const theirs = comparable(readJob(job).spec);
  const fields = Object.keys({ ...ours, ...theirs }).filter(
    (name) => !isDeepStrictEqual(ours[name], theirs[name]),
  );
  if (fields.length > 0) return fields.map((name) => `spec.${name}`).join(", ");
  return job.metadata.annotations?.[FILES_ANNOTATION] === filesDigest
    ? undefined
    : "the files that were sent along";
}

function comparable(spec: JobSpec): Record<string, unknown> {
  const withoutId = (_: string, value: unknown): unknown =>
    typeof value === "string" ? value.replace(SHIPMENT_ID, "") : value;
  const copy = JSON.parse(
    JSON.stringify({ ...spec, map: { ...spec.map }, reduce: { ...spec.reduce } }, withoutId),
  );
  for (const [name = "", inner] of MUTABLE_FIELDS.map((field) => field.split("."))) {
    if (inner === undefined) delete copy[name];
    else delete copy[name][inner];
  }
  return copy;
}
