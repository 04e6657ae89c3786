import type { Framing } from "../../../../api/spec/streaming.ts";
import type { ByteWriter } from "../../../engine/encoding/byte-writer.ts";
import type { Field, FieldSink } from "../../../engine/field.ts";
import type { ByteSource } from "../../../formats/chunks.ts";

/** One command's two pipes, as `spec.streaming` describes them. */
export interface PipeSettings {
  input?: Framing;
  output?: Framing;
  inputSeparator?: string;
  outputSeparator?: string;
  keyFields?: number;
}

/** Writes one record of a command's input. */
export type RecordEncoder = (out: ByteWriter, key: Field, value: Field) => void;

/** Passes on every record that a command prints. */
export type OutputReader = (source: ByteSource, sink: FieldSink) => Promise<void>;
