import { randomUUID } from "node:crypto";
import { JobError } from "../../api/job-error.ts";
import { checkpointPlaceOf } from "../../api/spec/checkpoint.ts";
import type { JobSpec } from "../../api/spec.ts";
import { stepsOf } from "../../api/steps.ts";
import { requireCodec } from "../../platform/compression.ts";
import { sha256Of } from "../../platform/digest.ts";
import type { PodSurroundings } from "../../platform/surroundings.ts";
import type { StorageResolver } from "../../storage/storage.ts";
import { isHidden, joinPath } from "../../storage/storage.ts";
import { inspectOutput, overwriteOf, refuseToReplaceInput } from "../output/inspect.ts";
import type { Output } from "../output/layout.ts";
import { checkCode } from "../planner/check-code.ts";
import { formatsOf, functionNamesOf } from "../planner/code.ts";
import { checkFile } from "../planner/cutting.ts";
import { entryOf } from "../planner/input-tasks.ts";
import type { Plan } from "../planner/plan.ts";
import { listInputs, locateFiles } from "./inputs.ts";
import { loadModules } from "./modules.ts";
import { sampledFiles } from "./sampled-files.ts";

export interface PlanRequest {
  spec: JobSpec;
  output: Output;
  storageFor: StorageResolver;
  nowMs: number;
  /** The name of the step whose result is the output, if that is not the last. */
  until?: string | undefined;
  /** How many records of each input the job reads, if not all. */
  sampleRecords?: number | undefined;
  chart?: PodSurroundings | undefined;
}

/** Checks a job's modules, input and output, and notes what it found. It writes nothing of the job's. */
export async function makePlan({
  spec,
  output,
  storageFor,
  nowMs,
  until,
  sampleRecords,
  chart,
}: PlanRequest): Promise<Plan> {
  const checkpoint = checkpointPlaceOf(spec);
  if (checkpoint) refuseAmongParts(checkpoint.path, output);
  if (checkpoint) await refuseFileAsCheckpoint(checkpoint.path, storageFor);
  requireCodec(spec.output.compression, "spec.output.compression");
  requireCodec(spec.shuffle?.compression, "spec.shuffle.compression");
  const { modules, ownModules } = await loadModules(spec, storageFor);
  const code = { config: { modules, sampleRecords }, ownModules, until: placeOf(spec, until) };
  const formats = formatsOf(spec, code);
  for (const step of stepsOf(spec)) checkCode(spec, step, functionNamesOf(spec, code, step) ?? [], formats);

  const { baseCommit, replaces, exists } = await inspectOutput(output, overwriteOf(spec.output));
  const hasOwnFormat = formats.inputFormat !== undefined;
  const { files: listed, hiddenFiles, warnings } = await listInputs(spec, storageFor, hasOwnFormat);
  const files = sampleRecords === undefined ? listed : sampledFiles(spec, listed, sampleRecords);
  await refuseToReplaceInput(output, replaces, files, storageFor);
  const plan: Plan = {
    ...code,
    version: 2,
    config: {
      planId: randomUUID(),
      plannedAtMs: nowMs,
      modules,
      inputs: spec.input,
      output: spec.output,
      shuffleCompression: spec.shuffle?.compression ?? "none",
      checkpoint,
      sampleRecords,
    },
    keyed: checkpoint && { modules: modules.map(({ code, python }) => sha256Of([code, python])), chart },
    files,
    baseCommit,
    madeOutput: !exists,
    hiddenFiles,
    warnings,
  };
  if (hasOwnFormat) return plan;
  for (const [number, file] of files.entries()) checkFile(file, entryOf(plan, number));
  return { ...plan, blocks: await locateFiles(files, storageFor) };
}

async function refuseFileAsCheckpoint(path: string, storageFor: PlanRequest["storageFor"]): Promise<void> {
  if ((await storageFor(path).stat(path))?.kind === "file")
    throw new JobError("InvalidSpec", `checkpoint.path ${path} is a file. Name a folder, or leave it out.`);
}

/** The commit would find the folder, and refuse an output that exists. */
function refuseAmongParts(checkpoint: string, output: Output): void {
  const inside = joinPath(output.path, "");
  const name = checkpoint.startsWith(inside) ? checkpoint.slice(inside.length) : "";
  if (name === "" || isHidden(name)) return;
  const message = `checkpoint.path ${checkpoint} would lie among the output's parts. Leave it out, or name a folder elsewhere.`;
  throw new JobError("InvalidSpec", message);
}

function placeOf({ steps = [] }: JobSpec, name: string | undefined): number | undefined {
  if (name === undefined) return undefined;
  const place = steps.findIndex((step) => step.name === name);
  if (place < 0) throw new JobError("InvalidSpec", `The job has no step named "${name}" to run until.`);
  return place;
}
