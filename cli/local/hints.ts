/** Gathers the facts for `few-tasks.ts`. The input is listed again only if a hint is due. */
import type { InputSpec } from "../../api/spec/input.ts";
import type { JobSpec } from "../../api/spec.ts";
import { stepsOf } from "../../api/steps.ts";
import { isSplittable } from "../../appmaster/planner/cutting.ts";
import { findFiles } from "../../storage/find-files.ts";
import { storageOf } from "../storage.ts";
import { type Cutting, fewTasksHint, leavesWorkersIdle, type StageTime } from "./few-tasks.ts";

export async function hintsFor(
  spec: JobSpec,
  times: readonly StageTime[],
  workers: number,
): Promise<string[]> {
  const steps = stepsOf(spec);
  const hints: string[] = [];
  for (const time of times) {
    const step = steps.find(({ name }) => time.step === undefined || name === time.step);
    const usable = Math.min(workers, spec[time.role]?.maxPods ?? workers);
    if (!step || !leavesWorkersIdle(time, usable)) continue;
    // More tasks would only share the same rate.
    if (time.role === "map" && step.map.callsPerSecond !== undefined) continue;
    const sources = time.role === "map" ? step.from.filter(({ kind }) => kind === "input") : [];
    const entries = sources.flatMap(({ index }) => spec.input[index] ?? []);
    hints.push(fewTasksHint(time, usable, await cuttingOf(entries)));
  }
  return hints;
}

async function cuttingOf(entries: readonly InputSpec[]): Promise<Cutting> {
  const files = (await Promise.all(entries.map(filesOf))).flat();
  const [largest] = files.sort((a, b) => b.sizeBytes - a.sizeBytes);
  if (!largest || largest.canBeSplit) return { entries, unsplittable: undefined };
  return { entries, unsplittable: { path: largest.path, isAlone: files.length === 1 } };
}

async function filesOf(
  entry: InputSpec,
): Promise<{ path: string; sizeBytes: number; canBeSplit: boolean }[]> {
  try {
    const files = (await findFiles(storageOf(entry), entry.path)) ?? [];
    return files.map((file) => ({ ...file, canBeSplit: isSplittable(file, entry) }));
  } catch {
    // A hint is not worth an error, and a module's own format may read a path that no storage knows.
    return [];
  }
}
