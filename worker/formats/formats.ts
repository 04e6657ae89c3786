/** The built-in formats by name. */
import type { InputSpec } from "../../api/spec/input.ts";
import type { OutputSpec } from "../../api/spec/output.ts";
import { readCsv } from "./csv/reader.ts";
import { CsvWriter } from "./csv/writer.ts";
import type { OutputFormat } from "./format-writer.ts";
import { readJsonLines } from "./json-lines.ts";
import { JsonLinesWriter } from "./json-lines-writer.ts";
import type { InputFormat } from "./record-reader.ts";
import { readRecordsFile } from "./records/reader.ts";
import { RecordsWriter } from "./records/writer.ts";
import { readSequenceFile } from "./sequence-file/reader.ts";
import { readText } from "./text-reader.ts";
import { TextWriter } from "./text-writer.ts";
import { readWholeFile } from "./whole-file.ts";

export const INPUT_FORMATS: Record<NonNullable<InputSpec["format"]>, InputFormat> = {
  text: readText,
  csv: readCsv,
  jsonl: readJsonLines,
  json: async (stored) => (await import("./json/reader.ts")).readJson(stored),
  avro: async (stored) => (await import("./avro/reader.ts")).readAvro(stored),
  warc: async (stored) => (await import("./warc/reader.ts")).readWarc(stored),
  file: readWholeFile,
  parquet: async (stored) => (await import("./parquet/read/reader.ts")).readParquet(stored),
  sequencefile: readSequenceFile,
  records: readRecordsFile,
};

export const OUTPUT_FORMATS: Record<NonNullable<OutputSpec["format"]>, OutputFormat> = {
  text: (send, { separator }) => new TextWriter(send, separator),
  csv: (send, { csv = {} }, isCopy) => new CsvWriter(send, csv, isCopy),
  jsonl: (send) => new JsonLinesWriter(send),
  parquet: async (send, output) => new (await import("./parquet/write/writer.ts")).ParquetPart(send, output),
  records: (send, { compression }, isCopy) => new RecordsWriter(send, { compression, isCopy }),
};
