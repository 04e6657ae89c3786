import { stripVTControlCharacters } from "node:util";
import type { RoleProgress } from "../../api/status.ts";
import type { Progress } from "../../platform/protocol/control.ts";

const BAR_CHARS = 16;
const PLAIN_INTERVAL_MS = 1000;
const CLEAR_LINE = "\r\x1b[2K";

/** One live line on a terminal, and a line now and then anywhere else. */
export class ProgressDisplay {
  readonly #stream: NodeJS.WriteStream;
  #line = "";
  #shownAtMs = Number.NEGATIVE_INFINITY;

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
  }

  update(progress: Progress, isLast = false): void {
    const roles = progress.reduce.total > 0 ? (["map", "reduce"] as const) : (["map"] as const);
    const { isTTY, columns } = this.#stream;
    const line = roles
      .map((role) => `${role} ${isTTY ? bar(progress[role]) : `${progress[role].percent}%`}`)
      .join(isTTY ? "   " : " ");
    const isTooSoon = !isTTY && !isLast && Date.now() - this.#shownAtMs < PLAIN_INTERVAL_MS;
    if (line === this.#line || isTooSoon) return;
    this.#line = isTTY ? line.slice(0, (columns || 80) - 1) : line;
    this.#shownAtMs = Date.now();
    this.#stream.write(isTTY ? CLEAR_LINE + this.#line : `${line}\n`);
  }

  /** Prints above the live line. */
  say(text: string): void {
    const { isTTY } = this.#stream;
    this.#stream.write(isTTY ? `${CLEAR_LINE}${asPlainText(text)}\n${this.#line}` : `${asPlainText(text)}\n`);
  }

  end(): void {
    if (this.#stream.isTTY && this.#line) this.#stream.write("\n");
    this.#line = "";
  }
}

/** Messages quote users' data, which must not be able to drive the terminal. */
export function asPlainText(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, "");
}

function bar({ percent, succeeded, total }: RoleProgress): string {
  const filled = Math.floor((percent * BAR_CHARS) / 100);
  return `${"█".repeat(filled).padEnd(BAR_CHARS, "░")} ${percent}% ${succeeded}/${total}`;
}
