import type { AttemptRecord } from "../../api/report.ts";
import { stageOf } from "../../platform/report/analysis.ts";
import { plain } from "./printed.ts";
import { attemptName } from "./words.ts";

/** Such as `map 7`, `map-7` or `rank.3.map-7`. */
const TASK = /^([\w.]*[a-z])[ -]*(\d+)$/;
const ROLE_STAGE = /(?:^|\.)(?:map|reduce)$/;

/**
 * The attempts that a search finds, in their given order, except that those which read a file of that very name come
 * first. The name of a task or the id of an attempt finds just that, since `map 7` is also a part of `map 70`.
 */
export function searchAttempts(attempts: readonly AttemptRecord[], search: string): readonly AttemptRecord[] {
  const wanted = search.trim().toLowerCase();
  if (wanted === "") return attempts;
  const [, stage, task] = TASK.exec(wanted) ?? [];
  const isOfTask = (attempt: AttemptRecord): boolean =>
    attempt.task === Number(task) && `.${stageOf(attempt).toLowerCase()}`.endsWith(`.${stage}`);
  const named = attempts.filter((attempt) => attempt.id.toLowerCase() === wanted || isOfTask(attempt));
  if (named.length > 0 || ROLE_STAGE.test(stage ?? "")) return named;
  const found = attempts.filter((attempt) => textOf(attempt).includes(wanted));
  const readers = new Set(found.filter((attempt) => readsFile(attempt, wanted)));
  return [...readers, ...found.filter((attempt) => !readers.has(attempt))];
}

function textOf(attempt: AttemptRecord): string {
  const { id, pod, node, cause, input, otherInputs = [], log } = attempt;
  return [attemptName(attempt), id, pod, node, plain(cause), input, ...otherInputs, plain(log)]
    .join("\n")
    .toLowerCase();
}

/** After its path, `input` may have a comma and the range that was read. */
function readsFile({ input = "", otherInputs = [] }: AttemptRecord, name: string): boolean {
  const ending = name.startsWith("/") ? `${name},` : `/${name},`;
  return [input, ...otherInputs].some((path) => `/${path},`.toLowerCase().includes(ending));
}
