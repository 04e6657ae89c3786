/** Which failed attempts have one cause. */
import type { AttemptRecord } from "../../api/report.ts";
import { headline } from "./printed.ts";

const NUMBER = /\d+/g;
/** What stands before a number that names the cause, and not a record or a place. */
const BEFORE_CODE =
  /(?:^|\b(?:https?(?:\/[\d.]+)?|status|code|errno|error|signal|exit(?:ed)?(?: with)?))[\s:=#[(]*$/i;
const FEW_CODES = 5;

/** The attempts of one kind, in the order of their ends. */
export type FailureKind = [AttemptRecord, ...AttemptRecord[]];

/**
 * In the order in which they first occurred. Causes that differ only in numbers are of one kind, unless those are codes:
 * they follow a word such as HTTP or status, or they take few values, of which one recurs.
 */
export function failureKindsOf(attempts: readonly AttemptRecord[]): FailureKind[] {
  const failed = attempts.filter(({ outcome }) => outcome === "failed").sort((a, b) => a.endMs - b.endMs);
  return groupBy(failed, shapeOf)
    .flatMap(splitByRepeatedNumbers)
    .sort((a, b) => a[0].endMs - b[0].endMs);
}

function shapeOf({ cause }: AttemptRecord): string {
  const line = headline(cause);
  return line.replace(NUMBER, (digits, at: number) =>
    BEFORE_CODE.test(line.slice(Math.max(at - 24, 0), at)) ? digits : "0",
  );
}

function splitByRepeatedNumbers(kind: FailureKind): FailureKind[] {
  const numbers = new Map(kind.map((attempt) => [attempt, headline(attempt.cause).match(NUMBER) ?? []]));
  const isCode = (numbers.get(kind[0]) ?? []).map((_, place) => {
    const values = groupBy(kind, (attempt) => numbers.get(attempt)?.[place] ?? "");
    return values.length <= FEW_CODES && values.some((same) => same.length > 1);
  });
  return groupBy(kind, (attempt) => String(numbers.get(attempt)?.filter((_, place) => isCode[place])));
}

function groupBy(
  attempts: readonly AttemptRecord[],
  keyOf: (attempt: AttemptRecord) => string,
): FailureKind[] {
  const groups = new Map<string, FailureKind>();
  for (const attempt of attempts) {
    const key = keyOf(attempt);
    const group = groups.get(key);
    if (group) group.push(attempt);
    else groups.set(key, [attempt]);
  }
  return [...groups.values()];
}
