import { availableParallelism, constants } from "node:os";
import * as z from "zod";
import type { JobEnd } from "../../platform/protocol/control.ts";
import { LocalCluster, type LocalJob } from "./local-cluster.ts";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

const consoleLineSchema = z.object({ stream: z.string(), attempt: z.string().optional(), msg: z.string() });

export function onStopSignal(listener: (signal: (typeof STOP_SIGNALS)[number]) => void): void {
  for (const signal of STOP_SIGNALS) process.on(signal, () => listener(signal));
}

/** Runs a job on this machine. If a signal came, `signalCode` is the exit code that says so. */
export async function runLocally(
  job: Omit<LocalJob, "entry" | "workers"> & { workers: number | undefined },
): Promise<{ end: JobEnd; signalCode: number | undefined }> {
  const workers = job.workers ?? availableParallelism();
  const cluster = new LocalCluster({ ...job, workers, entry: process.argv[1] ?? "" });
  let signalCode: number | undefined;
  onStopSignal((signal) => {
    signalCode = 128 + constants.signals[signal];
    cluster.cancel({
      reason: "Cancelled",
      message: `It was stopped by ${signal}, and its output is untouched.`,
    });
  });
  const end = await cluster.run();
  return { end, signalCode };
}

/** What the job's code printed, and whatever is not a log line at all, such as a crash. */
export function consoleText(line: string): string | undefined {
  if (!line.startsWith('{"level"')) return line;
  const entry = line.endsWith("}") ? consoleLineSchema.safeParse(JSON.parse(line)).data : undefined;
  return entry && `[${entry.attempt ?? "worker"}] ${entry.msg}`;
}
