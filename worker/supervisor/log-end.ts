import { LIMITS } from "../../api/limits.ts";

const CUT = "…\n";

/** The last of what one attempt printed. */
export class LogEnd {
  #text = "";

  add(line: string): void {
    this.#text += `${line}\n`;
    // Cut seldom, since a task may print a line for each record.
    if (this.#text.length > 8 * LIMITS.attemptLogChars)
      this.#text = this.#text.slice(-2 * LIMITS.attemptLogChars);
  }

  /** It starts at a whole line, unless the last one alone is too long. */
  get text(): string | undefined {
    if (this.#text.length <= LIMITS.attemptLogChars) return this.#text || undefined;
    const end = this.#text.slice(CUT.length - LIMITS.attemptLogChars);
    return CUT + (end.slice(end.indexOf("\n") + 1) || end);
  }
}
