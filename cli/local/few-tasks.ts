/** Notices when fewer tasks than workers take long, and names the field that makes more. */
import type { Role } from "../../api/names.ts";
import type { InputSpec } from "../../api/spec/input.ts";
import type { Progress } from "../../platform/protocol/control.ts";

/** Below this, more tasks would save too little to be worth a change. */
const LONG_MS = 10_000;

/** How long one step's maps or reducers were what the job waited for, over all rounds. */
export interface StageTime {
  step: string | undefined;
  role: Role;
  tasks: number;
  ms: number;
}

export class StageTimer {
  readonly #times = new Map<string, StageTime>();
  #running: StageTime | undefined;
  #sinceMs = 0;

  /** Without progress, the job has ended. */
  note(progress: Progress | undefined, nowMs: number): void {
    if (this.#running) this.#running.ms += nowMs - this.#sinceMs;
    this.#sinceMs = nowMs;
    this.#running = progress && this.#stageOf(progress);
  }

  get times(): StageTime[] {
    return [...this.#times.values()];
  }

  /** Reducers that run beside maps only wait for them. */
  #stageOf(progress: Progress): StageTime | undefined {
    const role = progress.map.running > 0 ? "map" : "reduce";
    const { total: tasks, running } = progress[role];
    if (running === 0) return undefined;
    const step = progress.step?.name;
    const key = `${step} ${role} ${tasks}`;
    const time = this.#times.get(key) ?? { step, role, tasks, ms: 0 };
    this.#times.set(key, time);
    return time;
  }
}

export function leavesWorkersIdle({ tasks, ms }: StageTime, workers: number): boolean {
  return tasks < workers && ms >= LONG_MS;
}

/** What decides how a step's input is cut. */
export interface Cutting {
  /** The entries of `spec.input` that the step reads. */
  entries: readonly InputSpec[];
  /** Their largest file, if that cannot be split. */
  unsplittable: { path: string; isAlone: boolean } | undefined;
}

export function fewTasksHint(
  { step, role, tasks, ms }: StageTime,
  workers: number,
  cutting: Cutting,
): string {
  const subject = `${tasks} ${role} ${tasks === 1 ? "task" : "tasks"}${step ? ` of the step ${step}` : ""}`;
  const advice = role === "reduce" ? "Raise reduce.tasks to make more." : mapAdvice(cutting);
  return `Only ${subject} ran for ${Math.round(ms / 1000)} s, and there are ${workers} workers. ${advice}`;
}

function mapAdvice({ entries, unsplittable }: Cutting): string {
  if (entries.some(({ linesPerSplit }) => linesPerSplit !== undefined))
    return "Lower the input's linesPerSplit to make more.";
  if (unsplittable?.isAlone)
    return `${unsplittable.path} cannot be split. Store it as several files, or as uncompressed lines of UTF-8.`;
  const limit = unsplittable
    ? ` Each file such as ${unsplittable.path} cannot be split, and stays in one task.`
    : "";
  return `Lower map.splitSize to make more.${limit}`;
}
