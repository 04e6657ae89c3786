import { stripVTControlCharacters } from "node:util";
import type { Role } from "../../api/names.ts";
import { describeStep, type RoleProgress } from "../../api/status.ts";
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
    const { isTTY, columns } = this.#stream;
    const line = isTTY ? barsOf(progress, (columns || 80) - 1) : percentsOf(progress);
    const isTooSoon = !isTTY && !isLast && Date.now() - this.#shownAtMs < PLAIN_INTERVAL_MS;
    if (line === this.#line || isTooSoon) return;
    this.#line = line;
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

function percentsOf(progress: Progress): string {
  const percents = rolesOf(progress).map((role) => `${role} ${progress[role].percent}%`);
  return titleOf(progress) + percents.join(" ");
}

/** The bars shrink before any words are cut, since a step's name takes room too. */
function barsOf(progress: Progress, maxChars: number): string {
  const roles = rolesOf(progress);
  const lineWith = (barChars: number): string =>
    titleOf(progress) + roles.map((role) => `${role} ${bar(progress[role], barChars)}`).join("   ");
  const room = Math.floor((maxChars - lineWith(0).length) / roles.length);
  return lineWith(Math.max(0, Math.min(BAR_CHARS, room))).slice(0, maxChars);
}

function titleOf({ step }: Progress): string {
  return step ? `${describeStep(step)}: ` : "";
}

function rolesOf({ reduce }: Progress): Role[] {
  return reduce.total > 0 ? ["map", "reduce"] : ["map"];
}

function bar({ percent, succeeded, total }: RoleProgress, chars: number): string {
  const filled = Math.floor((percent * chars) / 100);
  return `${"█".repeat(filled).padEnd(chars, "░")} ${percent}% ${succeeded}/${total}`;
}
