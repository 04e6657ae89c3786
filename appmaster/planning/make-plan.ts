import { randomUUID } from "node:crypto";
import {
  DEFAULT_PROGRESS_TIMEOUT_SECONDS,
  DEFAULT_SORT_BUFFER_BYTES,
  defaultReducers,
} from "../../api/defaults.ts";
import type { Role } from "../../api/names.ts";
import { parseBytes } from "../../api/quantity.ts";
import type { JobSpec } from "../../api/spec.ts";
import { requireCodec } from "../../platform/compression.ts";
import type { StorageResolver } from "../../storage/storage.ts";
import { inspectOutput, refuseToReplaceInput } from "../output/inspect.ts";
import type { Output } from "../output/layout.ts";
import { checkCode } from "./check-code.ts";
import { compileModule } from "./compile-module.ts";
import { cutFiles, splitBytesOf } from "./cutting.ts";
import { locateSplits } from "./hosts.ts";
import { listInputs } from "./inputs.ts";
import { readModule } from "./module-source.ts";
import type { Plan } from "./plan.ts";
import { planSplits } from "./splits.ts";

/** Checks a job's module, input and output, and decides what needs no survey. It writes nothing of the job's. */
export async function makePlan(spec: JobSpec, output: Output, storageFor: StorageResolver): Promise<Plan> {
  requireCodec(spec.output.compression, "spec.output.compression");
  requireCodec(spec.shuffle?.compression, "spec.shuffle.compression");
  const module = spec.module && (await compileModule(await readModule(spec.module, storageFor)));
  const { baseCommit, replaces, exists } = await inspectOutput(output, spec.output.overwrite ?? false);
  const hasOwnFormat = module?.exports.includes("inputFormat") ?? false;
  const files = await listInputs(spec.input, storageFor, hasOwnFormat);
  await refuseToReplaceInput(output, replaces, files, storageFor);

  const inputBytes = files.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
  const splits = hasOwnFormat
    ? []
    : planSplits(await cutFiles(spec, files, storageFor), splitBytesOf(spec, inputBytes));
  const reducers = spec.reduce?.tasks ?? defaultReducers(inputBytes);
  const timeoutMs = (role: Role): number =>
    1000 * (spec[role]?.progressTimeoutSeconds ?? DEFAULT_PROGRESS_TIMEOUT_SECONDS);
  const config = {
    planId: randomUUID(),
    plannedAtMs: Date.now(),
    module,
    params: JSON.stringify(spec.params ?? {}),
    maps: splits.length,
    reducers,
    sortBufferBytes: parseBytes(spec.map?.sortBuffer ?? DEFAULT_SORT_BUFFER_BYTES),
    progressTimeoutMs: { map: timeoutMs("map"), reduce: timeoutMs("reduce") },
    inputs: spec.input,
    output: spec.output,
    commands: { map: spec.map?.command, combine: spec.map?.combineCommand, reduce: spec.reduce?.command },
    streaming: spec.streaming ?? {},
    concurrency: spec.map?.concurrency ?? 1,
    maxBadRecords: spec.map?.maxBadRecords ?? 0,
    shuffleCompression: spec.shuffle?.compression ?? "none",
    sort: spec.sort ?? {},
  };
  const warnings = checkCode(spec, module?.exports ?? [], reducers);
  if (inputBytes === 0 && !hasOwnFormat) warnings.push("The input is empty.");
  const hosts = await locateSplits(splits, files, storageFor);
  return { version: 1, config, files, splits, hosts, baseCommit, madeOutput: !exists, warnings };
}
