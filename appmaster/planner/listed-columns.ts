/**
 * A column of `parquet.columns` that a file lacks is null in its rows. A task sees only its own files, so planning first makes
 * sure that some file has the column, or a mistyped name would give nulls in silence. That also tells a copy its type.
 */
import { LIMITS } from "../../api/limits.ts";
import type { GroupConfig } from "../../platform/protocol/config.ts";
import { columnsAnswerSchema } from "../../platform/protocol/questions.ts";
import type { Planner } from "../core/stage-spec.ts";
import { filesOf, wholeFile } from "./input-tasks.ts";
import { fileAt } from "./plan.ts";
import { groupOf, type StepRun, stageOf } from "./step-run.ts";

export function* findListedColumns(run: StepRun): Planner<GroupConfig["listedColumns"]> {
  const { plan } = run;
  const asked = plan.config.inputs.flatMap(({ parquet }, input) => {
    const files = parquet?.columns
      ? filesOf(plan, [input]).filter((file) => fileAt(plan, file).sizeBytes > 0)
      : [];
    return files.length > 1 ? [{ input, files }] : [];
  });
  if (asked.length === 0 || plan.fixed) return undefined;
  const tasks = asked.map(({ files }) => ({
    sizeBytes: 1,
    ranges: searchOrder(files, LIMITS.filesSearchedForColumns).map((file) => wholeFile(plan, file)),
  }));
  const stage = { ...stageOf(run, "columns", "answer", tasks), place: { kind: "columns" as const } };
  const { answers } = yield {
    ...groupOf(run, [stage], { question: { kind: "columns" } }),
    step: undefined,
    stepsDone: 0,
  };
  return Object.fromEntries(
    asked.map(({ input }, place) => [input, columnsAnswerSchema.parse(JSON.parse(String(answers[place])))]),
  );
}

/** The last file and the first come first, since names mostly follow time. Then comes an even spread of the rest. */
export function searchOrder(files: readonly number[], most: number): number[] {
  const between = files.slice(1, -1);
  const stride = Math.ceil(between.length / (most - 2));
  return [...files.slice(-1), ...files.slice(0, 1), ...between.filter((_, place) => place % stride === 0)];
}
