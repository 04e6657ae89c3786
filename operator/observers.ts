/** Who is told what the controller does. Nothing that it decides depends on them. */
import type { JobStatus } from "../api/status.ts";
import type { Job } from "./core/model.ts";

export interface ControllerMetrics {
  timeReconcile<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Called once with each status that was written, and the job as it was before. */
  observeChange(job: Job, status: JobStatus): void;
}

export const NO_METRICS: ControllerMetrics = {
  timeReconcile: (work) => work(),
  observeChange: () => {},
};
