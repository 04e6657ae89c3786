/** One run of one step, and the groups of stages that it is made of. */

import {
  DEFAULT_MAX_ATTEMPTS,
  DEFAULT_PROGRESS_TIMEOUT_SECONDS,
  DEFAULT_SORT_BUFFER_BYTES,
} from "../../api/defaults.ts";
import type { Role } from "../../api/names.ts";
import { parseBytes } from "../../api/quantity.ts";
import type { JobSpec } from "../../api/spec.ts";
import type { Step } from "../../api/steps.ts";
import type { Pool } from "../../platform/pools.ts";
import type { CodePlaces, GroupConfig, StepCounters } from "../../platform/protocol/config.ts";
import type { Question } from "../../platform/protocol/questions.ts";
import type { StageKind } from "../../platform/task-names.ts";
import type {
  BroadcastSpec,
  GroupSpec,
  OutputKind,
  Planner,
  StageSpec,
  TaskSpec,
} from "../core/stage-spec.ts";
import type { Plan } from "./plan.ts";
import { settingsKeyOf } from "./settings-key.ts";

/** The latest result of a step, as later steps read it. */
export interface StepResult {
  stage: string;
  partBytes: number[];
}

/** A source of a step in one round: an entry of `spec.input`, or a result under the name that code knows it by. */
export type Feed = { input: number } | { result: StepResult; name: string | undefined };

export interface StepRun {
  spec: JobSpec;
  plan: Plan;
  step: Step;
  round: number;
  pools: Record<Role, Pool>;
  feeds: Feed[];
  broadcasts: BroadcastSpec[];
  code: CodePlaces;
  listedColumns?: GroupConfig["listedColumns"];
  counters: StepCounters;
  writesOutput: boolean;
  keeps: string[];
  stepsDone: number;
  warn(warning: string): void;
}

export function stageOf(
  run: StepRun,
  kind: StageKind,
  output: OutputKind,
  tasks: readonly TaskSpec[],
): StageSpec {
  const { spec, step, round, pools } = run;
  const role = kind === "reduce" ? "reduce" : "map";
  const byShare = Math.floor((tasks.length * (step.streaming?.maxFailedMapsPercent ?? 0)) / 100);
  return {
    place: { step: spec.steps && step.name, round: step.loop && round, kind },
    role,
    pool: pools[role],
    output,
    tasks,
    maxAttempts: step[role].maxAttempts ?? DEFAULT_MAX_ATTEMPTS,
    speculative: step[role].speculative ?? (role === "reduce" || step.map.callsPerSecond === undefined),
    maxFailedTasks: kind === "map" || kind === "keys" ? (step.map.maxFailedTasks ?? byShare) : 0,
  };
}

export function groupOf(
  run: StepRun,
  stages: GroupSpec["stages"],
  changes: Partial<GroupConfig> = {},
): GroupSpec {
  const { step, broadcasts, keeps, stepsDone } = run;
  const config = { ...configOf(run, stages), ...changes };
  const settingsKeys = run.plan.keyed && stages.map((stage) => settingsKeyOf(run, config, stage));
  return { stages, config, settingsKeys, broadcasts, keeps, step: step.index, stepsDone };
}

/** Runs a planning stage, and returns each task's answer. Only a sample can do without some of its tasks. */
export function* ask(
  run: StepRun,
  question: Question,
  tasks: readonly TaskSpec[],
  changes: Partial<GroupConfig> = {},
): Planner<unknown[]> {
  if (tasks.length === 0) return [];
  const stage = stageOf(run, question.kind, "answer", tasks);
  if (stage.maxFailedTasks > 0) stage.maxFailedTasks = tasks.length;
  const { answers } = yield groupOf(run, [stage], { question, ...changes });
  return answers.flatMap((answer): unknown[] => (answer === null ? [] : [JSON.parse(answer)]));
}

function configOf(run: StepRun, [maps, reducers]: GroupSpec["stages"]): GroupConfig {
  const { spec, step, code, feeds } = run;
  const { map, reduce } = step;
  const timeoutMs = (role: Role): number =>
    1000 * (step[role].progressTimeoutSeconds ?? DEFAULT_PROGRESS_TIMEOUT_SECONDS);
  const isText = (feed: Feed): boolean =>
    "input" in feed && (spec.input[feed.input]?.format ?? "text") === "text";
  return {
    step: { name: step.name, round: run.round },
    counters: run.counters,
    code,
    params: JSON.stringify(step.params),
    maps: maps.tasks.length,
    reducers: reducers?.tasks.length ?? 0,
    writesOutput: run.writesOutput,
    readsRows: code.inputFormat !== undefined || !feeds.every(isText),
    sortBufferBytes: parseBytes(map.sortBuffer ?? DEFAULT_SORT_BUFFER_BYTES),
    progressTimeoutMs: { map: timeoutMs("map"), reduce: timeoutMs("reduce") },
    tasksPerPod: { map: map.tasksPerPod ?? 1, reduce: reduce.tasksPerPod ?? 1 },
    commands: { map: map.command, combine: map.combineCommand, reduce: reduce.command },
    streaming: step.streaming ?? {},
    concurrency: map.concurrency ?? 1,
    batchSize: map.batchSize,
    callAttempts: map.callAttempts,
    callsPerSecond: map.callsPerSecond,
    maxBadRecords: map.maxBadRecords ?? 0,
    sort: step.sort ?? {},
    listedColumns: run.listedColumns,
  };
}
