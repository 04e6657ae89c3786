import type { CsvInput } from "../../../api/spec/formats.ts";

/** How a file's lines are cut into cells. An empty string stands for none. */
export interface Dialect {
  delimiter: string;
  quote: string;
  /** Doubling a quote always escapes it, so this is some other character. */
  escapeMark: string;
  comment: string;
}

export function dialectOf({
  delimiter = ",",
  quote = '"',
  escape: escapeMark = "",
  comment = "",
}: CsvInput = {}): Dialect {
  return { delimiter, quote, escapeMark: escapeMark === quote ? "" : escapeMark, comment };
}
