/** Keeps a job's full report with its output. */
import { messageOf } from "../api/job-error.ts";
import { OUTPUT_NAMES } from "../api/names.ts";
import { type JobReport, REPORT_FILE } from "../api/report.ts";
import type { JobSpec } from "../api/spec.ts";
import { atMost, type Clock } from "../platform/clock.ts";
import type { Log } from "../platform/log.ts";
import { isHidden } from "../storage/storage.ts";
import { overwriteOf } from "./output/inspect.ts";
import type { Output } from "./output/layout.ts";

/** The job's end waits no longer than this for its report. */
const WRITE_MS = 20_000;
/** The report of a job in which no task ran has little to tell, and someone may be waiting after Ctrl-C. */
const EARLY_WRITE_MS = 3000;
/** Any other failure before the first task may be due to a wrong path, where nothing should be left. */
const EARLY_REASONS = ["InvalidModule", "Cancelled"];

interface Saver {
  spec: Pick<JobSpec, "output">;
  clock: Clock;
  log: Pick<Log, "warn">;
}

/** Never throws: a job is not failed for its report. Only the AppMaster that committed replaces another's. */
export async function saveReport(
  output: Output,
  report: JobReport,
  { spec, clock, log }: Saver,
): Promise<void> {
  const { failure, attempts, uid } = report;
  if (failure?.reason === "InvalidOutput") return;
  const isEarly = failure !== undefined && attempts.length === 0;
  if (isEarly && !EARLY_REASONS.includes(failure.reason)) return;
  const { storage } = output;
  const write = async (): Promise<void> => {
    // Until a task has run, nothing has shown that the output is this job's to write to.
    if (isEarly && !(await isOpenTo(output, spec))) return;
    await storage.makeFolder(output.history(uid));
    const how = report.phase === "Succeeded" && attempts.length > 0 ? "write" : "create";
    await storage[how](output.history(uid, REPORT_FILE), JSON.stringify(report));
  };
  await atMost(clock, isEarly ? EARLY_WRITE_MS : WRITE_MS, write()).catch((error: unknown) =>
    log.warn({ cause: messageOf(error) }, "could not write the job's report"),
  );
}

/** Whether the output is new, holds nothing, or is one that jobs have written and this job may replace. */
async function isOpenTo({ storage, path }: Output, spec: Saver["spec"]): Promise<boolean> {
  const folder = await storage.stat(path);
  if (!folder) return true;
  if (folder.kind !== "folder") return false;
  const names = (await storage.list(path)).map(({ name }) => name);
  if (names.includes(OUTPUT_NAMES.commits)) return overwriteOf(spec.output) !== false;
  return names.every((name) => isHidden(name) && name !== OUTPUT_NAMES.marker);
}
