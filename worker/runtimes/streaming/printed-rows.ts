/** What becomes of a command's lines where rows are wanted. */
import { messageOf, PermanentError } from "../../../api/job-error.ts";
import { clip } from "../../../api/limits.ts";
import type { Attempt, Emitter } from "../../attempt/attempt.ts";
import { isReducedByModule } from "../../attempt/copying.ts";
import { watchingText } from "../../attempt/stray-bytes.ts";
import type { Field, FieldSink } from "../../engine/field.ts";
import { parseExactJson, parseJson } from "../../formats/parse-json.ts";
import { rowShuffler } from "../shuffled-rows.ts";

type Role = "map" | "reduce";

const OPENING_BRACE = 0x7b;
const CLOSING_BRACE = 0x7d;

/** Where the records go that the role's command prints. */
export function sinkFor(attempt: Attempt, role: Role, emitter: Emitter): FieldSink {
  const { streaming, commands, writesOutput, output } = attempt.config;
  if (streaming[role]?.output === "jsonl") {
    // A reducing command gets the lines as they are.
    const isPassedOn = !emitter.write && commands.reduce !== undefined;
    return watchingText(attempt, isPassedOn ? emitter : rowSink(attempt, role, emitter), !isPassedOn);
  }
  const isTable =
    writesOutput &&
    !attempt.module.outputFormat &&
    ["csv", "jsonl", "parquet"].includes(output.format ?? "text");
  const mayBeMeantAsRows = emitter.write && isTable && streaming[role]?.output === undefined;
  return watchingText(attempt, mayBeMeantAsRows ? watchingForRows(attempt, emitter) : emitter);
}

function rowSink(attempt: Attempt, role: Role, emitter: Emitter): FieldSink {
  const parse = !emitter.write && isReducedByModule(attempt) ? parseJson : parseExactJson;
  const shuffleRow = rowShuffler(attempt, emitter);
  const rowOf = (text: string): unknown => {
    try {
      return parse(text);
    } catch (error) {
      const advice = `Under streaming.${role}.output: jsonl, print one value on each line, and all else to standard error.`;
      throw new PermanentError(
        `the command printed ${clip(text, 200)}, which is not JSON: ${messageOf(error)}. ${advice}`,
      );
    }
  };
  return {
    put: (line) => {
      const text = line.toString();
      if (text.trim() === "") attempt.counts.BLANK_ROWS++;
      else if (emitter.write) emitter.write(rowOf(text));
      else shuffleRow(line, rowOf(text));
    },
  };
}

/** A JSON object that stands alone on its line would land whole in a table's first column. */
function watchingForRows({ counts }: Attempt, sink: FieldSink): FieldSink {
  return {
    put: (key, value) => {
      if (value.start === value.end && looksLikeObject(key)) counts.UNSPLIT_JSON_LINES++;
      sink.put(key, value);
    },
  };
}

function looksLikeObject({ block: { bytes }, start, end }: Field): boolean {
  return end > start && bytes[start] === OPENING_BRACE && bytes[end - 1] === CLOSING_BRACE;
}
