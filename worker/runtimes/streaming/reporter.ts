import { clip, LIMITS } from "../../../api/limits.ts";
import type { UserCounters } from "../../attempt/user-counters.ts";

const KEPT_LINES = 12;
const KEPT_LINE_CHARS = 300;
const KEPT_CHARS = 1500;

/** Makes sense of a command's stderr: counters and its status, and else lines for the log. */
export class Reporter {
  readonly #prefix: string;
  readonly #counters: UserCounters | undefined;
  readonly #log: (line: string) => void;
  readonly #lastLines: string[] = [];
  #status: string | undefined;

  /** Without `counters`, what the command counts is dropped. */
  constructor(prefix: string, counters: UserCounters | undefined, log: (line: string) => void) {
    this.#prefix = prefix;
    this.#counters = counters;
    this.#log = log;
  }

  /** The last status, and the last lines that were no reports. */
  get end(): string {
    const status = this.#status === undefined ? "" : `(status: ${this.#status})\n`;
    return (status + this.#lastLines.join("\n").slice(-KEPT_CHARS)).trimEnd();
  }

  hear(line: string): void {
    const report = line.startsWith(this.#prefix) ? line.slice(this.#prefix.length) : "";
    if (report.startsWith("counter:") && this.#count(report.slice("counter:".length))) return;
    if (report.startsWith("status:")) {
      const status = clip(report.slice("status:".length).trim(), KEPT_LINE_CHARS);
      if (status !== this.#status) this.#log(`status: ${status}`);
      this.#status = status;
      return;
    }
    this.#log(report ? `cannot make sense of this report: ${line}` : line);
    this.#lastLines.push(clip(line, KEPT_LINE_CHARS));
    if (this.#lastLines.length > KEPT_LINES) this.#lastLines.shift();
  }

  /** Returns whether the report was well formed. */
  #count(report: string): boolean {
    const [, group, name, amount] = /^([^,]+),([^,]+),([+-]?\d{1,19})$/.exec(report.trim()) ?? [];
    if (group === undefined || name === undefined) return false;
    const shorten = (text: string): string => text.slice(0, LIMITS.counterNameChars);
    this.#counters?.add(shorten(group), shorten(name), Number(amount));
    return true;
  }
}
