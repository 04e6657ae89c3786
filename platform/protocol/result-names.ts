/** The name under which a task's result lies in a checkpoint. It stands for all that decides the result. */
import { sha256Of } from "../digest.ts";
import type { TaskKey } from "./task.ts";

/**
 * What shapes a result only if its task has used it: the task's own number, the counters of earlier steps, and whatever
 * may be otherwise in another job, such as a service that failed. Only the attempt can tell which it has used.
 */
export type Fact = keyof TaskKey["facts"];
const FACTS: readonly Fact[] = ["index", "counters", "job"];
const SETTINGS_CHARS = 16;
const NAME = new RegExp(`^(.+)-[0-9a-f]{${SETTINGS_CHARS}}(?=-[0-9a-f]{64}$)`);

/** What the names of one stage's results start with. It tells new input from changed settings, and decides nothing. */
export function prefixOf(stage: string, settings: string): string {
  return `${stage}-${settings.slice(0, SETTINGS_CHARS)}`;
}

export function resultName({ prefix, digest, facts }: TaskKey, used: ReadonlySet<Fact>): string {
  return `${prefix}-${sha256Of([digest, ...FACTS.map((fact) => (used.has(fact) ? facts[fact] : null))])}`;
}

/** A result under any of these is the task's, since each name has the current value of every fact that was used. */
export function possibleNames(key: TaskKey): string[] {
  let subsets: Fact[][] = [[]];
  for (const fact of FACTS) subsets = subsets.flatMap((subset) => [subset, [...subset, fact]]);
  return subsets.map((subset) => resultName(key, new Set(subset)));
}

export function parseResultName(name: string): { prefix: string; stage: string } | undefined {
  const [prefix, stage] = NAME.exec(name) ?? [];
  return prefix === undefined || stage === undefined ? undefined : { prefix, stage };
}

/** Inside a checkpoint. Its name is hidden, so that a checkpoint inside an input's folder is not read as input. */
export const RESULTS_FOLDER = "_results";

/** What the paths of a result's pages start with. Two attempts may store different bytes under one name. */
export function blobStem(checkpoint: string, name: string, sha256: string): string {
  return `${checkpoint.replace(/\/+$/, "")}/${RESULTS_FOLDER}/${name}.${sha256.slice(0, 16)}`;
}
