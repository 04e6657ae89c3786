/** What Hadoop's client prints, in its layout: tools such as mrjob read it. */
import { formatCounters } from "../../../api/counters.ts";
import type { Progress } from "../../../platform/protocol/control.ts";
import { schemeOf } from "../../../storage/storage.ts";
import { asPlainText } from "../../terminal/progress-display.ts";

const JOB = "mapreduce.Job";
const STREAM_JOB = "streaming.StreamJob";
const PROGRESS_INTERVAL_MS = 1000;

export class ClientLog {
  readonly #id = `${Date.now()}_0001`;
  #progressLine = "";
  #progressAtMs = Number.NEGATIVE_INFINITY;
  #lastFailure: string | undefined;
  readonly #warnings = new Set<string>();

  get jobId(): string {
    return `job_${this.#id}`;
  }

  info(message: string, logger: string = JOB): void {
    write("INFO", logger, message);
  }

  warn(message: string): void {
    if (!this.#warnings.has(message)) write("WARN", STREAM_JOB, message);
    this.#warnings.add(message);
  }

  /** The progress and the counters have pushed them out of sight. */
  repeatWarnings(): void {
    for (const message of this.#warnings) write("WARN", STREAM_JOB, message);
  }

  error(message: string): void {
    write("ERROR", STREAM_JOB, message);
    console.error("Streaming Command Failed!");
  }

  started(): void {
    this.info(`Submitted application application_${this.#id}`, "impl.YarnClientImpl");
    this.info(`Running job: ${this.jobId}`);
  }

  progress({ map, reduce, warnings, lastFailure }: Progress, isLast = false): void {
    for (const warning of warnings) this.warn(warning);
    if (lastFailure && lastFailure !== this.#lastFailure) this.#attemptFailed(lastFailure);
    this.#lastFailure = lastFailure;
    const line = ` map ${map.percent}% reduce ${reduce.total > 0 ? reduce.percent : 0}%`;
    const isTooSoon = !isLast && Date.now() - this.#progressAtMs < PROGRESS_INTERVAL_MS;
    if (line === this.#progressLine || isTooSoon) return;
    this.#progressLine = line;
    this.#progressAtMs = Date.now();
    this.info(line);
  }

  counters({ counters }: Progress): void {
    const lines = formatCounters(counters).map((line) =>
      line.replace(/^ {4}/, "\t\t").replace(/^ {2}/, "\t"),
    );
    this.info([`Counters: ${counters.length}`, ...lines].join("\n"));
  }

  output(path: string): void {
    this.info(`Output directory: ${schemeOf(path) ? path : `file://${path}`}`, STREAM_JOB);
  }

  #attemptFailed(message: string): void {
    const [, number, role, index = ""] = /^Attempt (\d+) of (m|r)\w+ task (\d+)/.exec(message) ?? [];
    const attempt = `attempt_${this.#id}_${role}_${index.padStart(6, "0")}_${number}`;
    this.info(role ? `Task Id : ${attempt}, Status : FAILED\n${message}` : message);
  }
}

function write(level: string, logger: string, message: string): void {
  const local = new Date(Date.now() - 60_000 * new Date().getTimezoneOffset());
  const time = local.toISOString().replace("T", " ").replace(".", ",").replace("Z", "");
  console.error(asPlainText(`${time} ${level} ${logger}: ${message}`));
}
