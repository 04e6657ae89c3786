import type { TaskCounter } from "../../api/counters.ts";

/** The framework's counters of one attempt, as plain fields that a hot loop can add to. */
export type Counts = Record<TaskCounter, number>;

export function zeroCounts(): Counts {
  return {
    MAP_INPUT_RECORDS: 0,
    BAD_RECORDS: 0,
    BLANK_ROWS: 0,
    NON_UTF8_LINES: 0,
    NON_FINITE_NUMBERS: 0,
    LONE_SURROGATES: 0,
    CELLS_HOLDING_ROWS: 0,
    FIELDS_REPLACED_BY_PARTITION: 0,
    RECORDS_WITHOUT_PARTITION: 0,
    PARTITIONS_MADE_NULL: 0,
    UNSPLIT_JSON_LINES: 0,
    MAP_OUTPUT_RECORDS: 0,
    MAP_OUTPUT_BYTES: 0,
    MAP_OUTPUT_MATERIALIZED_BYTES: 0,
    COMBINE_INPUT_RECORDS: 0,
    COMBINE_OUTPUT_RECORDS: 0,
    REDUCE_INPUT_GROUPS: 0,
    REDUCE_SHUFFLE_BYTES: 0,
    REDUCE_INPUT_RECORDS: 0,
    REDUCE_OUTPUT_RECORDS: 0,
    SPILLED_RECORDS: 0,
    SHUFFLED_MAPS: 0,
    FAILED_SHUFFLE: 0,
    MERGED_MAP_OUTPUTS: 0,
    CPU_MILLISECONDS: 0,
    BYTES_READ: 0,
    BYTES_WRITTEN: 0,
  };
}
