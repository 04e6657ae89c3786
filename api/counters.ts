export const TASK_GROUP = "TaskCounter";
export const JOB_GROUP = "JobCounter";

/** Hadoop's counters under Hadoop's ids, with the names that it shows. They are listed even at zero. */
const USUAL_TASK_COUNTERS = {
  MAP_INPUT_RECORDS: "Map input records",
  BAD_RECORDS: "Bad records skipped",
  BLANK_ROWS: "Blank rows skipped",
  NON_UTF8_LINES: "Lines that are not UTF-8",
  MAP_OUTPUT_RECORDS: "Map output records",
  MAP_OUTPUT_BYTES: "Map output bytes",
  MAP_OUTPUT_MATERIALIZED_BYTES: "Map output materialized bytes",
  COMBINE_INPUT_RECORDS: "Combine input records",
  COMBINE_OUTPUT_RECORDS: "Combine output records",
  REDUCE_INPUT_GROUPS: "Reduce input groups",
  REDUCE_SHUFFLE_BYTES: "Reduce shuffle bytes",
  REDUCE_INPUT_RECORDS: "Reduce input records",
  REDUCE_OUTPUT_RECORDS: "Reduce output records",
  SPILLED_RECORDS: "Spilled Records",
  SHUFFLED_MAPS: "Shuffled Maps",
  FAILED_SHUFFLE: "Failed Shuffles",
  MERGED_MAP_OUTPUTS: "Merged Map outputs",
  CPU_MILLISECONDS: "CPU time spent (ms)",
  BYTES_READ: "Bytes Read",
  BYTES_WRITTEN: "Bytes Written",
} as const;

/** These are listed only by a job that met what they count. */
export const RARE_TASK_COUNTERS = {
  NON_FINITE_NUMBERS: "NaN and infinities written as null",
  LONE_SURROGATES: "Strings with half a surrogate pair",
  CELLS_HOLDING_ROWS: "Quoted cells that hold whole rows",
  FIELDS_REPLACED_BY_PARTITION: "Fields replaced by a partition's value",
  RECORDS_WITHOUT_PARTITION: "Records that could not take their partition",
  PARTITIONS_MADE_NULL: "Empty partition values written as null",
  UNSPLIT_JSON_LINES: "JSON lines written as one cell",
} as const;

export const TASK_COUNTERS: typeof USUAL_TASK_COUNTERS & typeof RARE_TASK_COUNTERS = {
  ...USUAL_TASK_COUNTERS,
  ...RARE_TASK_COUNTERS,
};

export const JOB_COUNTERS = {
  TOTAL_LAUNCHED_MAPS: "Launched map tasks",
  TOTAL_LAUNCHED_REDUCES: "Launched reduce tasks",
  DATA_LOCAL_MAPS: "Data-local map tasks",
  NUM_FAILED_MAPS: "Failed map tasks",
  NUM_FAILED_REDUCES: "Failed reduce tasks",
  NUM_KILLED_MAPS: "Killed map tasks",
  NUM_KILLED_REDUCES: "Killed reduce tasks",
  NUM_ABANDONED_MAPS: "Abandoned map tasks",
  NUM_REUSED_MAPS: "Reused map tasks",
  NUM_REUSED_REDUCES: "Reused reduce tasks",
  HIDDEN_FILES_SKIPPED: "Hidden files skipped",
  MILLIS_MAPS: "Total time spent by all map tasks (ms)",
  MILLIS_REDUCES: "Total time spent by all reduce tasks (ms)",
} as const;

export type TaskCounter = keyof typeof TASK_COUNTERS;
export type JobCounter = keyof typeof JOB_COUNTERS;

/** Counters travel as rows, so that a user's name is never a property of an object. */
export type CounterRow = [group: string, name: string, value: number];

const BUILT_IN = new Map<string, { title: string; names: Readonly<Record<string, string>> }>([
  [JOB_GROUP, { title: "Job Counters", names: JOB_COUNTERS }],
  [TASK_GROUP, { title: "Map-Reduce Framework", names: TASK_COUNTERS }],
]);

export function isBuiltInGroup(group: string): boolean {
  return BUILT_IN.has(group);
}

export function nestCounters(rows: readonly CounterRow[]): Record<string, Record<string, number>> {
  return Object.fromEntries([...byGroup(rows)].map(([group, values]) => [group, Object.fromEntries(values)]));
}

/** Counters as Hadoop shows them: built-in groups first, then the user's by name. */
export function groupCounters(
  rows: readonly CounterRow[],
): { title: string; values: [name: string, value: number][] }[] {
  const groups = byGroup(rows);
  const order = new Set([...BUILT_IN.keys(), ...[...groups.keys()].sort()]);
  return [...order].flatMap((group) => {
    const found = groups.get(group);
    if (!found) return [];
    const builtIn = BUILT_IN.get(group);
    const names = builtIn ? Object.keys(builtIn.names) : [...found.keys()].sort();
    const values = names
      .filter((name) => found.has(name))
      .map((name): [string, number] => [builtIn?.names[name] ?? name, found.get(name) ?? 0]);
    return [{ title: builtIn?.title ?? group, values }];
  });
}

/** The closing list of a job. */
export function formatCounters(rows: readonly CounterRow[]): string[] {
  return groupCounters(rows).flatMap(({ title, values }) => [
    `  ${title}`,
    ...values.map(([name, value]) => `    ${name}=${value}`),
  ]);
}

function byGroup(rows: readonly CounterRow[]): Map<string, Map<string, number>> {
  const groups = new Map<string, Map<string, number>>();
  for (const [group, name, value] of rows) {
    groups.set(group, (groups.get(group) ?? new Map<string, number>()).set(name, value));
  }
  return groups;
}
