/** Turns a manifest into what the cluster gets. A relative path is of this machine, and its files are sent along. */
import { basename, isAbsolute, resolve } from "node:path";
import { JobError } from "../../api/job-error.ts";
import type { FileSpec } from "../../api/spec/code.ts";
import type { InputSpec } from "../../api/spec/input.ts";
import type { JobSpec } from "../../api/spec.ts";
import { schemeOf } from "../../storage/storage.ts";
import { wholeModule } from "../job/local-module.ts";
import { absolutePattern } from "../job/localize.ts";
import { Shipment } from "./ship.ts";
import type { Submission } from "./submit.ts";

/** Where relative paths start. */
export interface Folders {
  code: string;
  input: string;
}

export async function submissionOf(name: string, spec: JobSpec, folders: Folders): Promise<Submission> {
  if (isHere(spec.output.path)) {
    const advice =
      "Give --output an s3:// or webhdfs:// URL, or a full path on a claim: --claim data:/data --output /data/out";
    throw new JobError(
      "InvalidSpec",
      `The output ${spec.output.path} is of this machine, which pods cannot reach. ${advice}`,
    );
  }
  const shipment = new Shipment(name, spec.output.path);
  let { module } = spec;
  if (isHere(module?.path)) {
    const file = await wholeModule(resolve(folders.code, module?.path ?? ""));
    module = shipment.module(file.name, file.text);
  }
  const files: FileSpec[] = [];
  for (const file of spec.files ?? []) {
    const path = isHere(file.path) && resolve(folders.code, file.path ?? "");
    files.push(
      path
        ? { ...(await shipment.sideFile(path)), name: file.name ?? basename(path), archive: file.archive }
        : file,
    );
  }
  const input: InputSpec[] = [];
  for (const entry of spec.input) {
    const path =
      isHere(entry.path) &&
      (await shipment.input({ ...entry, path: absolutePattern(folders.input, entry.path) }));
    input.push(path ? { ...entry, path, s3: spec.output.s3 } : entry);
  }
  const { configMap, uploads } = shipment;
  return { name, spec: { ...spec, input, module, files: spec.files && files }, configMap, uploads };
}

function isHere(path: string | undefined): boolean {
  return path !== undefined && !schemeOf(path) && !isAbsolute(path);
}
