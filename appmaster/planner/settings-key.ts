/**
 * All that shapes the results of a stage, but for what each task reads. It starts from what the workers are told, and
 * leaves out only what is named here. So a new setting is covered, until someone decides that it need not be.
 */

import { MAIN_CONTAINER, type Role } from "../../api/names.ts";
import type { InputSpec } from "../../api/spec/input.ts";
import type { OutputSpec } from "../../api/spec/output.ts";
import type { JobSpec } from "../../api/spec.ts";
import type { Step } from "../../api/steps.ts";
import manifest from "../../package.json" with { type: "json" };
import { present } from "../../platform/assert.ts";
import { sha256Of } from "../../platform/digest.ts";
import { partitionOf } from "../../platform/partitions.ts";
import type { GroupConfig } from "../../platform/protocol/config.ts";
import { type PodSurroundings, surroundingsOf } from "../../platform/surroundings.ts";
import type { Range, StageSpec } from "../core/stage-spec.ts";
import { fileAt, type Plan, piecesOf } from "./plan.ts";

interface Keyed {
  spec: JobSpec;
  plan: Plan;
  step: Step;
}

export function settingsKeyOf(run: Keyed, config: GroupConfig, stage: StageSpec): string {
  const { plan } = run;
  // These are about pods, retries and time.
  const {
    progressTimeoutMs,
    tasksPerPod,
    concurrency,
    callAttempts,
    callsPerSecond,
    maxBadRecords,
    ...told
  } = config;
  // These count as a task's input, as facts that it may use, or as code.
  const { maps, cuts, counters, code, commands, question, ...settings } = told;
  const pods = podsOf(run, stage.role);
  return sha256Of({
    // Another release may encode records otherwise, or have corrected a result.
    release: manifest.version,
    kind: stage.place.kind,
    settings,
    stepNames: counters.map(([name]) => name),
    question: question?.kind === "exports" ? [question.steps, moduleAt(plan, question.module)] : question,
    code: codeOf(run, config, pods),
    surroundings: [plan.keyed?.chart?.rest, pods.rest],
    files: plan.config.files?.map(({ name, kind, sha256 }) => [name, kind, sha256]),
    output: config.writesOutput && outputSettingsOf(plan.config.output, stage),
  });
}

/** The pieces of input files that these ranges stand for, with all that decides how they are read. */
export function describeRanges(plan: Plan, ranges: readonly Range[]): unknown[] {
  const stamps = ranges.map(([file]) => fileAt(plan, file).stamp);
  return piecesOf(plan, ranges).map(({ input, ...piece }, place) => {
    const entry = present(plan.config.inputs[input], "a file's entry in spec.input");
    // Nothing tells whether a file without a version has changed, so its task is reused in this job alone.
    const version = piece.version || plan.config.planId;
    return [
      { ...piece, version, stamp: stamps[place] },
      readingSettingsOf(entry),
      partitionOf(entry.path, piece.path),
    ];
  });
}

/** The fields that are left out only choose the files, or say how to sign in. */
function readingSettingsOf({ path, subfolders, hidden, allowEmpty, s3, ...settings }: InputSpec): object {
  return { ...settings, endpoint: s3?.endpoint };
}

/** A map that shuffles looks only at the format, to count the text that it will not hold. */
function outputSettingsOf({ path, s3, overwrite, ...settings }: OutputSpec, stage: StageSpec): object {
  return stage.output === "parts" ? settings : { format: settings.format };
}

function codeOf({ plan, step }: Keyed, { code, commands }: GroupConfig, pods: PodSurroundings): unknown {
  const { functions, inputFormat, outputFormat } = code;
  const modules = [functions, inputFormat, outputFormat].map((place) => moduleAt(plan, place));
  const programs = [...modules, commands.map, commands.combine, commands.reduce];
  if (step.codeVersion !== undefined) return [step.codeVersion, programs.map(Boolean)];
  return [programs, code.export, plan.keyed?.chart?.images, pods.images];
}

function moduleAt({ keyed }: Plan, place: number | undefined): string | undefined {
  return place === undefined ? undefined : present(keyed?.modules[place], "a module's digest");
}

function podsOf({ spec, step }: Keyed, role: Role): PodSurroundings {
  const { env, envFrom, volumes, volumeMounts } = spec;
  const main = { name: MAIN_CONTAINER, image: step.image, env, envFrom, volumeMounts };
  // Whether the image is the step's own decides if a template's image wins over it.
  const ownImage = { name: MAIN_CONTAINER, image: spec.steps?.[step.index]?.image };
  return surroundingsOf([
    { spec: { containers: [main, ownImage], volumes } },
    spec.podTemplate,
    step[role].podTemplate,
  ]);
}
