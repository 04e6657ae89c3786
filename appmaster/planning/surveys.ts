/** The steps of planning that need workers. Each asks one survey, and makes of its findings a fuller plan. */
import {
  keysFindingSchema,
  quotesFindingSchema,
  type Survey,
  splitsFindingSchema,
} from "../../platform/protocol/survey.ts";
import type { JobConfig } from "../../platform/protocol/task.ts";
import { chooseCuts } from "./cut-points.ts";
import { type Plan, piecesOf, type Work } from "./plan.ts";
import { planSample } from "./sample.ts";
import type { Range } from "./splits.ts";

export interface SurveyOrder {
  survey: Survey;
  config: JobConfig;
  tasks: Work[];
}

/** Resolves to each task's finding, as JSON. */
export type RunSurvey = (order: SurveyOrder) => Promise<(string | undefined)[]>;

export async function completePlan(draft: Plan, run: RunSurvey): Promise<Plan> {
  const hasOwnFormat = draft.config.module?.exports.includes("inputFormat");
  const plan = await (hasOwnFormat ? withModuleSplits(draft, run) : withQuotes(draft, run));
  const { sort, reducers } = plan.config;
  return sort.total && reducers > 1 ? withCuts(plan, run) : plan;
}

async function withModuleSplits(plan: Plan, run: RunSurvey): Promise<Plan> {
  const { config, files } = plan;
  const pieces = piecesOf(
    plan,
    files.map(({ sizeBytes }, file): Range => [file, 0, sizeBytes]),
  );
  const [finding = ""] = await run({ survey: { kind: "splits" }, config, tasks: [{ pieces }] });
  const moduleSplits = splitsFindingSchema.parse(JSON.parse(finding));
  return {
    ...plan,
    config: { ...config, maps: moduleSplits.length },
    splits: moduleSplits.map(() => []),
    moduleSplits,
    warnings: moduleSplits.length > 0 ? plan.warnings : [...plan.warnings, "inputFormat gave no splits."],
  };
}

/** A guess at whether a range starts inside quotes can be wrong in silence, so the ranges before it are read. */
async function withQuotes(plan: Plan, run: RunSurvey): Promise<Plan> {
  const { config, files } = plan;
  const isFollowed = ([number, , end]: Range): boolean => {
    const file = files[number];
    return file !== undefined && end < file.sizeBytes && config.inputs[file.input]?.format === "csv";
  };
  const tasks = plan.splits
    .flat()
    .filter(isFollowed)
    .map((range) => ({ pieces: piecesOf(plan, [range]) }));
  if (tasks.length === 0) return plan;
  const findings = await run({ survey: { kind: "quotes" }, config, tasks });
  const endings = findings.flatMap((finding = "") => quotesFindingSchema.parse(JSON.parse(finding))).values();
  let inQuotes = false;
  const follow = (range: Range): Range => {
    const [file, start, end] = range;
    const marked: Range = inQuotes ? [file, start, end, true] : range;
    inQuotes = isFollowed(range) && endings.next().value?.[Number(inQuotes)] === true;
    return marked;
  };
  return { ...plan, splits: plan.splits.map((split) => split.map(follow)) };
}

async function withCuts(plan: Plan, run: RunSurvey): Promise<Plan> {
  const { config } = plan;
  const { tasks, keysPerTask } = planSample(plan);
  const findings =
    tasks.length > 0 ? await run({ survey: { kind: "keys", keysPerTask }, config, tasks }) : [];
  const samples = findings.flatMap((finding) =>
    finding ? [keysFindingSchema.parse(JSON.parse(finding))] : [],
  );
  const isFolded = config.module?.exports.includes("combine") ?? false;
  const cuts = chooseCuts(samples, config.reducers, isFolded).map((cut) => cut.toString("base64"));
  return { ...plan, config: { ...config, cuts } };
}
