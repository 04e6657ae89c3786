import type { JobSpec } from "../../../api/spec.ts";
import type { AttemptRef } from "../../../platform/protocol/task.ts";
import type { BulkShuffle } from "./bulk-shuffle.ts";

export const OUTPUT = "/out";
export const MODULE = "/job.js";
/** The last stage of each run counts its weight here, so that the total tells which attempts were counted. */
export const WEIGHT_COUNTER = "weight";
export const LOOP_COUNTER = "delta";

/** A job, and how its code behaves. */
export interface Workload {
  name: string;
  namespace: string;
  priority: number;
  spec: JobSpec;
  /** How many ordinary pods' room each of its workers takes on a node. Default: 1. */
  workerSize?: number;
  /** The node pool that all its pods select. Without one, they use the nodes that are in no pool. */
  nodePool?: string;
  /** The size of each input file, by its path. */
  files: Record<string, number>;
  hasInputFormat?: boolean;
  durationMs(attempt: AttemptRef, sizeBytes: number): number;
  /** How long one result takes on its way into the checkpoint, or out of it. */
  transferMs?: number;
  fails(attempt: AttemptRef, node: string, failuresSoFar: number): boolean;
  /** None of its failures is an OOM kill, which would cost the pod. */
  onlyThrows?: boolean;
  /** Whether a task gives the same output and counters each time that it runs. */
  isDeterministic: boolean;
  /** The first round in which a loop's counter stays at zero. */
  settlesInRound?: number;
  /** The first map of the first step's first run never succeeds. */
  hasPoison?: boolean;
  bulkShuffle?: BulkShuffle;
}

export function moduleOf({ spec, hasInputFormat }: Workload): string {
  const names = [
    ...(spec.steps?.map(({ name }) => name) ?? ["map"]),
    ...(hasInputFormat ? ["inputFormat"] : []),
  ];
  return names.map((name) => `export const ${name} = {};`).join("\n");
}
