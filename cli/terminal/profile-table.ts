import type { ProfileRow } from "../../platform/diagnosis.ts";

const MAX_ROWS = 15;
const COLUMN_CHARS = 9;

/** One row for each function, the costliest first. A caller's total holds its callees', so `map` is near the top. */
export function mergeProfile(rows: readonly ProfileRow[]): ProfileRow[] {
  const merged = new Map<string, ProfileRow>();
  for (const { name, place, selfMs, totalMs } of rows) {
    const key = `${name} ${place}`;
    const sum = merged.get(key) ?? { name, place, selfMs: 0, totalMs: 0 };
    sum.selfMs += selfMs;
    sum.totalMs += totalMs;
    merged.set(key, sum);
  }
  return [...merged.values()].sort((a, b) => b.totalMs - a.totalMs).slice(0, MAX_ROWS);
}

export function profileTable(rows: readonly ProfileRow[]): string {
  if (rows.length === 0)
    return "The profile is empty: no task that finished spent measurable time in the module.";
  const lines = rows.map(({ name, place, selfMs, totalMs }) =>
    lineOf(totalMs.toFixed(1), selfMs.toFixed(1), place ? `${name} (${place})` : name),
  );
  return [
    "The module's time, summed over its tasks:",
    lineOf("Total ms", "Self ms", "Function"),
    ...lines,
  ].join("\n");
}

function lineOf(total: string, self: string, name: string): string {
  return `  ${total.padStart(COLUMN_CHARS)}  ${self.padStart(COLUMN_CHARS)}  ${name}`;
}
