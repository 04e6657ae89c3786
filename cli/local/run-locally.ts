import { availableParallelism, constants } from "node:os";
import * as z from "zod";
import { messageOf } from "../../api/job-error.ts";
import { Output } from "../../appmaster/output/layout.ts";
import { discardOrphanedStaging } from "../../appmaster/staging.ts";
import type { LocalJob } from "../../operator/local/local-job.ts";
import { runJob } from "../../operator/local/run-job.ts";
import { present } from "../../platform/assert.ts";
import { makeConsoleBlocking } from "../../platform/blocking-console.ts";
import type { JobEnd } from "../../platform/protocol/control.ts";
import { withDescriptorAdvice } from "../../platform/shortage.ts";
import { storageOf } from "../storage.ts";
import { reportEarlyFailure } from "./early-failure.ts";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
type StopSignal = (typeof STOP_SIGNALS)[number];

type RunRequest = Omit<LocalJob, "entry" | "workers"> & { workers: number | undefined };

const consoleLineSchema = z.object({ stream: z.string(), attempt: z.string().optional(), msg: z.string() });

let signal: StopSignal | undefined;
let stopListener: ((signal: StopSignal) => void) | undefined;

/** The command does one thing at a time, so a listener takes the place of the one before it. */
export function onStopSignal(listener: (signal: StopSignal) => void): void {
  if (!stopListener) for (const each of STOP_SIGNALS) process.on(each, () => stopListener?.(each));
  stopListener = listener;
}

export function exitCodeOf(stop: StopSignal): number {
  return 128 + constants.signals[stop];
}

export function workerCount(wanted: number | undefined): number {
  return wanted ?? availableParallelism();
}

/** Runs a job on this machine. If a signal came, `signalCode` is the exit code that says so. */
export async function runLocally(job: RunRequest): Promise<{ end: JobEnd; signalCode: number | undefined }> {
  const workers = workerCount(job.workers);
  const entry = present(process.argv[1], "the path of the command");
  // Behind a slow reader, such as a pager, the job waits as it does behind a terminal.
  makeConsoleBlocking();
  const cancel = new AbortController();
  // One that came during the commit of the job before, or since, stops this job.
  if (signal) cancel.abort();
  onStopSignal((received) => {
    signal ??= received;
    cancel.abort();
  });
  const startedAtMs = Date.now();
  const end = await runJob({ ...job, workers, entry }, cancel.signal);
  if (end.mayHaveLeftStaging) await discardStaging(job, end.jobUid);
  if (end.failure) end.failure.message = withDescriptorAdvice(end.failure.message, "local");
  if (end.failure?.reason === "Cancelled" && !end.hadLeaveToCommit) {
    end.failure.message = `It was stopped by ${signal}, and changed no part of its output.`;
    // The signal may have come before there was an AppMaster to leave a report.
    await reportEarlyFailure({ ...job, uid: end.jobUid, startedAtMs }, end.failure);
  }
  return { end, signalCode: signal && exitCodeOf(signal) };
}

/** An AppMaster does this itself, but the job may have ended just after one was lost. */
async function discardStaging({ spec, onLog }: RunRequest, jobUid: string): Promise<void> {
  try {
    const storage = storageOf(spec.output);
    await discardOrphanedStaging(new Output(storage, spec.output.path), jobUid);
  } catch (error) {
    onLog(`The job's staging stays until the next commit to its output: ${messageOf(error)}`);
  }
}

/** What the job's code printed, and whatever is not a log line at all, such as a crash. */
export function consoleText(line: string): string | undefined {
  if (!line.startsWith('{"level"')) return line;
  const entry = line.endsWith("}") ? consoleLineSchema.safeParse(JSON.parse(line)).data : undefined;
  return entry && `[${entry.attempt ?? "worker"}] ${entry.msg}`;
}
