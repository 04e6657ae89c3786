/** Turns a manifest into what the cluster gets. A relative path is of this machine, and its files are sent along. */
import { basename, isAbsolute, resolve } from "node:path";
import { JobError } from "../../api/job-error.ts";
import type { FileSpec } from "../../api/spec/code.ts";
import type { InputSpec } from "../../api/spec/input.ts";
import type { JobSpec } from "../../api/spec.ts";
import { schemeOf } from "../../storage/storage.ts";
import { importRulesOf, wholeModule } from "../job/local-module.ts";
import { absolutePattern } from "../job/localize.ts";
import { type ModuleSpec, modulePathsOf, replaceModules } from "../job/modules.ts";
import { LocalInputs } from "./local-inputs.ts";
import { Shipment } from "./ship.ts";
import type { Submission } from "./submit.ts";

/** Where relative paths start. */
export interface Folders {
  code: string;
  /** For the entry at this place in `spec.input`. */
  input(place: number): string;
}

export async function submissionOf(
  name: string,
  spec: JobSpec,
  folders: Folders,
  shipmentId?: string,
): Promise<Submission & { warnings: string[] }> {
  if (isHere(spec.output.path)) {
    const advice =
      "Give --output a URL such as s3://bucket/out, or a full path on a claim: --claim data:/data --output /data/out";
    throw new JobError(
      "InvalidSpec",
      `The output ${spec.output.path} is of this machine, which pods cannot reach. ${advice}`,
    );
  }
  if (spec.checkpoint?.path !== undefined && isHere(spec.checkpoint.path)) {
    const message = `The checkpoint ${spec.checkpoint.path} is of this machine, which pods cannot reach. Leave checkpoint.path out, or give a URL or a full path on a claim.`;
    throw new JobError("InvalidSpec", message);
  }
  const shipment = new Shipment(name, spec.output.path, shipmentId);
  const modules = new Map<string, ModuleSpec>();
  for (const path of modulePathsOf(spec).filter(isHere)) {
    const file = await wholeModule(resolve(folders.code, path), importRulesOf(spec, path));
    modules.set(path, shipment.module(file.name, file.text));
  }
  const files: FileSpec[] = [];
  for (const file of spec.files ?? []) files.push(await sendSideFile(file, folders.code, shipment));
  const localInputs = new LocalInputs(shipment, spec.output);
  const input: InputSpec[] = [];
  for (const [place, entry] of spec.input.entries()) {
    const path = absolutePattern(folders.input(place), entry.path);
    input.push(isHere(entry.path) ? await localInputs.send({ ...entry, path }) : entry);
  }
  const { configMap, uploads } = shipment;
  const sent = { ...replaceModules(spec, modules), input, files: spec.files && files };
  return { name, spec: sent, configMap, uploads, warnings: localInputs.warnings };
}

async function sendSideFile(file: FileSpec, folder: string, shipment: Shipment): Promise<FileSpec> {
  if (file.path === undefined || !isHere(file.path)) return file;
  const path = resolve(folder, file.path);
  return { ...(await shipment.sideFile(path)), name: file.name ?? basename(path), archive: file.archive };
}

function isHere(path: string): boolean {
  return !schemeOf(path) && !isAbsolute(path);
}
