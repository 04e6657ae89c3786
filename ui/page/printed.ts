/** What a user's code printed or threw. */
import stripAnsi from "strip-ansi";
import { firstLine } from "./words.ts";

/** Without the codes that would colour it in a terminal. */
export function plain(text: string | undefined): string {
  return stripAnsi(text ?? "");
}

export function headline(text: string | undefined): string {
  return firstLine(plain(text));
}
