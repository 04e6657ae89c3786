import type { JobFailure } from "../../api/job-error.ts";
import type { JobSpec } from "../../api/spec.ts";
import { Output } from "../../appmaster/output/layout.ts";
import { makeReport } from "../../appmaster/reporting.ts";
import { saveReport } from "../../appmaster/save-report.ts";
import { systemClock as clock } from "../../platform/clock.ts";
import { storageResolver } from "../../storage/resolve.ts";

interface EndedRun {
  name: string;
  uid: string;
  spec: JobSpec;
  startedAtMs: number;
}

/** The run has a failure of its own to tell of, which trouble with its report would only hide. */
const SILENT = { warn: (): void => {} };

/** Leaves a report for a run that ended before an AppMaster could. One that is there already stays. */
export async function reportEarlyFailure(run: EndedRun, failure: JobFailure): Promise<void> {
  const { name, uid, spec, startedAtMs } = run;
  const report = makeReport({
    name,
    uid,
    spec,
    phase: "Failed",
    failure,
    startedAtMs,
    nowMs: clock.now(),
    progress: undefined,
    chronicle: undefined,
  });
  const { path } = spec.output;
  try {
    await saveReport(new Output(storageResolver([], spec.output)(path), path), report, {
      spec,
      clock,
      log: SILENT,
    });
  } catch {
    // No storage knows the path.
  }
}
