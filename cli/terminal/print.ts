import { stringify } from "yaml";
import { API_VERSION, GROUP, KIND } from "../../api/names.ts";
import type { JobObject } from "../../operator/kube/read-job.ts";
import type { KubeObject } from "../../platform/kube/resources.ts";

/** As kubectl's `-o`. */
export type Format = "json" | "yaml" | "name" | "wide";

export function printData(data: object, format: Format): void {
  // kubectl reads YAML 1.1, where a bare `no` or `010` is not a string.
  console.log(
    format === "yaml" ? stringify(data, { compat: "yaml-1.1" }).trimEnd() : JSON.stringify(data, null, 2),
  );
}

export function printDocuments(documents: readonly object[]): void {
  for (const [place, document] of documents.entries()) {
    if (place > 0) console.log("---");
    printData(document, "yaml");
  }
}

export function printObject(job: KubeObject, format: Format, kind: string = KIND): void {
  if (format === "name") console.log(`${kind.toLowerCase()}.${GROUP}/${job.metadata.name}`);
  else printData(bare(job), format);
}

export function printList(jobs: readonly JobObject[], format: Format): void {
  if (format === "name") for (const job of jobs) printObject(job, format);
  else printData({ apiVersion: API_VERSION, kind: "MapReduceJobList", items: jobs.map(bare) }, format);
}

function bare(job: KubeObject): object {
  return { ...job, metadata: { ...job.metadata, managedFields: undefined } };
}
