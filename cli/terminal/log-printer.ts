/** Chooses and lays out what attempts printed, from their pods and from a report. It does no I/O of its own. */
import * as z from "zod";
import type { JobReport } from "../../api/report.ts";
import { parseAttemptId, stageId, taskName } from "../../platform/task-names.ts";
import { isChosen, type TaskChoice } from "./task-choice.ts";

/** Release 0.1.0 put a prefix such as `keys1-` before the id of an attempt that served planning. */
const PLANNING_PREFIX = /^[a-z]+\d*-(?=map-)/;

const entrySchema = z.object({
  attempt: z.string(),
  msg: z.string(),
  stream: z.string().optional(),
  cause: z.string().optional(),
});

export class LogPrinter {
  readonly #print: (line: string) => void;
  readonly #tasks: TaskChoice;
  readonly #attempt: number | undefined;
  /** The attempts that a pod's log had. */
  readonly #live = new Set<string>();
  readonly #failed = new Set<string>();
  lines = 0;

  constructor(tasks: TaskChoice, attempt: number | undefined, print: (line: string) => void) {
    this.#tasks = tasks;
    this.#attempt = attempt;
    this.#print = print;
  }

  /** One line of a worker's log. */
  fromPod(line: string): void {
    const entry = entrySchema.safeParse(parseOrNothing(line)).data;
    if (entry?.stream) {
      this.#live.add(entry.attempt);
      this.#say(entry.attempt, entry.msg);
    } else if (entry?.cause) this.#sayFailed(entry.attempt, entry.cause);
  }

  /** Adds what no pod had. */
  fromReport({ attempts }: JobReport): void {
    for (const { id, log, outcome, cause } of attempts) {
      if (log && !this.#live.has(id)) this.#say(id, log.replace(/\n$/, ""));
      if (outcome === "failed") this.#sayFailed(id, cause ?? "");
    }
  }

  #sayFailed(id: string, cause: string): void {
    if (!this.#failed.has(id)) this.#say(id, `Failed: ${cause}`);
    this.#failed.add(id);
  }

  #say(id: string, text: string): void {
    const attempt = parseAttemptId(id.replace(PLANNING_PREFIX, ""));
    if (!isChosen(this.#tasks, attempt)) return;
    if (this.#attempt !== undefined && this.#attempt !== attempt?.number) return;
    const title = attempt ? `${taskName(stageId(attempt), attempt.index)} attempt ${attempt.number}` : id;
    for (const line of text.split("\n")) this.#print(`[${title}] ${line}`);
    this.lines++;
  }
}

function parseOrNothing(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
