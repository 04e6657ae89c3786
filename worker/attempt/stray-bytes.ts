import { isUtf8 } from "node:buffer";
import type { Field, FieldSink } from "../engine/field.ts";
import type { Attempt } from "./attempt.ts";
import { isReducedByModule } from "./copying.ts";

/** Text that is not UTF-8 passes unchanged into a text part. Where code or a format will decode it, it is counted. */
export function watchingText(attempt: Attempt, sink: FieldSink, isParsed = false): FieldSink {
  const { config, module, counts, assignment } = attempt;
  const isWritten = assignment.attempt.role === "reduce" || config.reducers === 0 || !config.commands.reduce;
  const format = config.writesOutput ? (config.output.format ?? "text") : "records";
  const isFormatted = module.outputFormat ?? !["text", "records"].includes(format);
  const isReduced = assignment.attempt.role === "map" && isReducedByModule(attempt);
  if (!isParsed && !isReduced && !(isWritten && isFormatted)) return sink;
  return {
    put: (key, value) => {
      if (isStray(key) || isStray(value)) counts.NON_UTF8_LINES++;
      sink.put(key, value);
    },
  };
}

function isStray(field: Field): boolean {
  return field.kind === "text" && !isUtf8(field.bytes);
}
