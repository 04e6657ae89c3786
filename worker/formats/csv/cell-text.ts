import { PermanentError } from "../../../api/job-error.ts";
import type { Dialect } from "./dialect.ts";

/** A cell as a file of this dialect would hold it. */
export function cellText(cell: string, { delimiter, quote, escapeMark }: Dialect): string {
  const marks = [escapeMark, quote].filter(Boolean);
  if (![delimiter, "\n", "\r", ...marks].some((special) => cell.includes(special))) return cell;
  if (quote) return quote + escaping(cell, marks, escapeMark || quote) + quote;
  if (escapeMark) return escaping(cell, [escapeMark, delimiter, "\n", "\r"], escapeMark);
  const advice = "Set the input's csv.quote or csv.escape.";
  throw new PermanentError(`${JSON.stringify(cell)} cannot be a cell in a file without quotes. ${advice}`);
}

function escaping(cell: string, specials: readonly string[], mark: string): string {
  return specials.reduce((text, special) => text.replaceAll(special, () => mark + special), cell);
}
