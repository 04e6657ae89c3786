import { type JobReport, parseReport, REPORT_FILE } from "../../api/report.ts";
import type { JobSpec } from "../../api/spec.ts";
import { Output } from "../../appmaster/output/layout.ts";
import type { JobEnd } from "../../platform/protocol/control.ts";
import { reportFromStatus, stopped } from "../../platform/report/with-status.ts";
import { type JobAnswer, type JobSummary, type Source, summaryOf } from "../../ui/answers.ts";
import { storageOf } from "../storage.ts";

const ID = "job";

/** The one job of `mapreduce run --ui`. */
export class RunningJob implements Source {
  readonly place = "this machine";
  readonly #spec: JobSpec;
  #report: JobReport;
  #isFinal = false;

  constructor(name: string, spec: JobSpec) {
    const job = { name, uid: "", createdAtMs: Date.now(), spec, status: { phase: "Starting" as const } };
    this.#spec = spec;
    this.#report = reportFromStatus(job, Date.now());
  }

  hearReport(text: string): void {
    this.#report = parseReport(text, "What the AppMaster sent");
  }

  /** The full report takes the short one's place, if the job left one. */
  async end({ failure }: JobEnd): Promise<void> {
    const last = this.#report;
    const phase = failure ? "Failed" : "Succeeded";
    const short: JobReport = {
      ...last,
      phase,
      failure,
      updatedAtMs: Date.now(),
      attempts: last.attempts.map(stopped),
    };
    this.#report = await this.#readFull(last.uid).catch(() => short);
    this.#isFinal = true;
  }

  async list(): Promise<JobSummary[]> {
    return [summaryOf(ID, this.#report)];
  }

  async job(id: string): Promise<JobAnswer | undefined> {
    return id === ID ? { report: this.#report, isFinal: this.#isFinal } : undefined;
  }

  async #readFull(uid: string): Promise<JobReport> {
    const { output } = this.#spec;
    const storage = storageOf(output);
    const path = new Output(storage, output.path).history(uid, REPORT_FILE);
    return parseReport(String(await storage.read(path)), path);
  }
}
