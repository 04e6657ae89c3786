/** Under `--output -` and `--sample`, a job writes to a temporary folder, which is then printed. */
import { pipeline } from "node:stream/promises";
import { codeOf } from "../../api/job-error.ts";
import type { OutputSpec } from "../../api/spec/output.ts";
import { outputContent } from "../output-content.ts";
import { outputRows } from "../output-rows.ts";
import { storageOf } from "../storage.ts";
import { exitCodeOf, onStopSignal } from "./run-locally.ts";

/** The format stays, so that a row which the real output would refuse is refused here too. Its fields stay in it. */
export function printableOutput(output: OutputSpec, path: string): OutputSpec {
  return {
    ...output,
    path,
    compression: undefined,
    suffix: undefined,
    partitionBy: undefined,
    overwritePartitions: undefined,
  };
}

/** Binary formats are printed as JSON Lines. Returns the exit code. */
export async function printOutput({ path, format }: OutputSpec): Promise<number> {
  const storage = storageOf({ path });
  const isBinary = format === "parquet" || format === "records";
  const content = isBinary
    ? outputRows(storage, path, { format, warn: console.error })
    : outputContent(storage, path);
  const stop = new AbortController();
  let exitCode = 0;
  onStopSignal((signal) => {
    exitCode = exitCodeOf(signal);
    stop.abort();
  });
  try {
    await pipeline(content, process.stdout, { end: false, signal: stop.signal });
  } catch (error) {
    // A closed pipe means that its reader, such as `head`, has had enough.
    if (codeOf(error) !== "EPIPE" && !stop.signal.aborted) throw error;
  }
  return exitCode;
}
