/** The built-in formats by name. */
import type { InputSpec } from "../../api/spec/input.ts";
import type { OutputSpec } from "../../api/spec/output.ts";
import { readCsv } from "./csv/reader.ts";
import { CsvWriter } from "./csv/writer.ts";
import type { OutputFormat } from "./format-writer.ts";
import { readJsonLines, writeJsonLines } from "./json-lines.ts";
import type { InputFormat } from "./record-reader.ts";
import { readText } from "./text-reader.ts";
import { TextWriter } from "./text-writer.ts";
import { readWholeFile } from "./whole-file.ts";

export const INPUT_FORMATS: Record<NonNullable<InputSpec["format"]>, InputFormat> = {
  text: readText,
  csv: readCsv,
  jsonl: readJsonLines,
  file: readWholeFile,
};

export const OUTPUT_FORMATS: Record<NonNullable<OutputSpec["format"]>, OutputFormat> = {
  text: (send, { separator }) => new TextWriter(send, separator),
  csv: (send, { csv = {} }) => new CsvWriter(send, csv),
  jsonl: writeJsonLines,
};
