import type { TaskCounter } from "../../api/counters.ts";

/** What a job says once a counter of changed data is above zero. Without the number, since each new text is an Event. */
export const DATA_WARNINGS: readonly [counter: TaskCounter, warning: string][] = [
  [
    "NON_UTF8_LINES",
    "Some lines are not UTF-8, and their stray bytes became \ufffd. Set the input's encoding, such as windows-1252.",
  ],
  [
    "CELLS_HOLDING_ROWS",
    `Some quoted cells of CSV hold what look like whole rows, as after a stray quote. Set the input's csv.quote to "" if quotes are plain text, or to '"' if those cells are meant.`,
  ],
  [
    "NON_FINITE_NUMBERS",
    "JSON has no NaN or Infinity, so some numbers were written as null. Test them with Number.isFinite, or write parquet or records.",
  ],
  [
    "LONE_SURROGATES",
    "Some strings hold half a surrogate pair, which UTF-8 cannot store, so it became \ufffd. Cut text between characters, as with [...text].",
  ],
  [
    "FIELDS_REPLACED_BY_PARTITION",
    "Some rows have a field of a partition's name with another value, and the folder's value replaced it. To see both, set the input's partitions to false and read ctx.input.partition.",
  ],
  [
    "RECORDS_WITHOUT_PARTITION",
    "Some records are lines, pairs or single values, so partitions: true could add nothing to them. Give the input a format of rows, or read ctx.input.partition in a module's map.",
  ],
  [
    "PARTITIONS_MADE_NULL",
    "Some rows have an empty string in a field of output.partitionBy. As in Hive, they went to the folder for null, and are read back as null.",
  ],
  [
    "UNSPLIT_JSON_LINES",
    "A command printed JSON objects, and each went whole into the first column. Set streaming.map.output or streaming.reduce.output to jsonl for rows, or to text if that is meant.",
  ],
];
