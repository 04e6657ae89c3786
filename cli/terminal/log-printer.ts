/** Chooses and lays out what attempts printed, from their pods and from a report. It does no I/O of its own. */
import * as z from "zod";
import { JobError } from "../../api/job-error.ts";
import type { JobReport } from "../../api/report.ts";

/** An attempt's id ends in its role, its task, its AppMaster's epoch and its number. */
const ATTEMPT_ID = /(map|reduce)-(\d+)-\d+-(\d+)$/;

const entrySchema = z.object({
  attempt: z.string(),
  msg: z.string(),
  stream: z.string().optional(),
  cause: z.string().optional(),
});

export class LogPrinter {
  readonly #print: (line: string) => void;
  readonly #wanted: { role?: string; task?: string; attempt?: number };
  /** The attempts that a pod's log had. */
  readonly #live = new Set<string>();
  readonly #failed = new Set<string>();
  lines = 0;

  constructor(task: string | undefined, attempt: number | undefined, print: (line: string) => void) {
    const [isValid, role, index] = /^(map|reduce)(?:-0*(\d+))?$/.exec(task ?? "") ?? [];
    if (task !== undefined && !isValid)
      throw new JobError(
        "InvalidSpec",
        `"${task}" is no task. Write map-3 or reduce-0, or map or reduce for all of a role.`,
      );
    this.#wanted = { role, task: index, attempt };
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
    const [, role, task, number] = ATTEMPT_ID.exec(id) ?? [];
    const wanted = this.#wanted;
    if ((wanted.role ?? role) !== role || (wanted.task ?? task) !== task) return;
    if (wanted.attempt !== undefined && wanted.attempt !== Number(number)) return;
    const title = role ? `${role}-${task} attempt ${number}` : id;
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
