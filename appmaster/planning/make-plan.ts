import { randomUUID } from "node:crypto";
import {
  DEFAULT_PROGRESS_TIMEOUT_SECONDS,
  DEFAULT_SORT_BUFFER_BYTES,
  defaultReducers,
  defaultSplitBytes,
} from "../../api/defaults.ts";
import type { Role } from "../../api/names.ts";
import { parseBytes } from "../../api/quantity.ts";
import type { JobSpec } from "../../api/spec.ts";
import type { StorageResolver } from "../../storage/storage.ts";
import { inspectOutput, refuseToReplaceInput } from "../output/inspect.ts";
import type { Output } from "../output/layout.ts";
import { compileModule } from "./compile-module.ts";
import { listInputs } from "./inputs.ts";
import { readModule } from "./module-source.ts";
import type { Plan } from "./plan.ts";
import { planSplits } from "./splits.ts";

const SHUFFLE_EXPORTS = ["reduce", "combine", "partition"];

/** Checks a job's module, input and output, and decides its tasks. It writes nothing of the job's. */
export async function makePlan(spec: JobSpec, output: Output, storageFor: StorageResolver): Promise<Plan> {
  const compiled = spec.module && (await compileModule(await readModule(spec.module, storageFor)));
  const { baseCommit, replaces, exists } = await inspectOutput(output, spec.output.overwrite ?? false);
  const files = await listInputs(spec.input, storageFor);
  await refuseToReplaceInput(output, replaces, files, storageFor);

  const sizes = files.map((file) => file.sizeBytes);
  const inputBytes = sizes.reduce((sum, size) => sum + size, 0);
  const splits = planSplits(sizes, parseBytes(spec.map?.splitSize ?? defaultSplitBytes(inputBytes)));
  const reducers = spec.reduce?.tasks ?? defaultReducers(inputBytes);
  const timeoutMs = (role: Role): number =>
    1000 * (spec[role]?.progressTimeoutSeconds ?? DEFAULT_PROGRESS_TIMEOUT_SECONDS);
  const config = {
    planId: randomUUID(),
    plannedAtMs: Date.now(),
    module: compiled?.module,
    params: JSON.stringify(spec.params ?? {}),
    maps: splits.length,
    reducers,
    sortBufferBytes: parseBytes(spec.map?.sortBuffer ?? DEFAULT_SORT_BUFFER_BYTES),
    progressTimeoutMs: { map: timeoutMs("map"), reduce: timeoutMs("reduce") },
    inputs: spec.input,
    output: spec.output,
    commands: { map: spec.map?.command, combine: spec.map?.combineCommand, reduce: spec.reduce?.command },
    streaming: spec.streaming ?? {},
  };
  const warnings = warningsOf(inputBytes, reducers, compiled?.exports ?? []);
  return { version: 1, config, files, splits, baseCommit, madeOutput: !exists, warnings };
}

function warningsOf(inputBytes: number, reducers: number, exports: string[]): string[] {
  const unused = reducers === 0 ? SHUFFLE_EXPORTS.filter((name) => exports.includes(name)) : [];
  return [
    ...(inputBytes === 0 ? ["The input is empty."] : []),
    ...(unused.length > 0
      ? [`reduce.tasks is 0, so the module's ${unused.join(" and ")} will not run.`]
      : []),
  ];
}
