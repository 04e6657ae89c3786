import { type JobReport, parseReport, REPORT_FILE } from "../../api/report.ts";
import type { JobSpec } from "../../api/spec.ts";
import { Output } from "../../appmaster/output/layout.ts";
import { atMost, sleep, systemClock } from "../../platform/clock.ts";
import type { JobEnd } from "../../platform/protocol/control.ts";
import { asOf, reportFromStatus, stopped } from "../../platform/report/with-status.ts";
import { type JobAnswer, type Listing, type Source, summaryOf } from "../../ui/answers.ts";
import { storageOf } from "../storage.ts";

const ID = "job";
/** An open page asks at least this often. */
const PAGE_MS = 4000;
/** For the last answer to leave, before the server closes its connections. */
const SENDING_MS = 200;

/** The one job of `mapreduce run --ui`. */
export class RunningJob implements Source {
  readonly place = "this machine";
  readonly #spec: JobSpec;
  #report: JobReport;
  #isFinal = false;
  /** When a page last got an answer without the job's end. Undefined once one has got that end. */
  #waitsSinceMs: number | undefined;
  #onEndSeen = (): void => {};

  constructor(name: string, spec: JobSpec) {
    const job = { name, uid: "", createdAtMs: Date.now(), spec, status: { phase: "Starting" as const } };
    this.#spec = spec;
    this.#report = {
      ...reportFromStatus(job, Date.now()),
      submittedAtMs: undefined,
      message: "The job is loading its code and listing its input.",
    };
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
      message: undefined,
      failure,
      updatedAtMs: Date.now(),
      attempts: last.attempts.map(stopped),
    };
    this.#report = await this.#readFull(last.uid).catch(() => short);
    this.#isFinal = true;
  }

  /** So that a page which is open does not stay on Running when the command ends. */
  async untilEndIsSeen(): Promise<void> {
    if (this.#waitsSinceMs === undefined) return;
    const seen = new Promise<void>((resolve) => {
      this.#onEndSeen = resolve;
    });
    await atMost(systemClock, Math.max(this.#waitsSinceMs + PAGE_MS - Date.now(), 0), seen);
    await sleep(systemClock, SENDING_MS);
  }

  async list(): Promise<Listing> {
    return { jobs: [summaryOf(ID, this.#tell())] };
  }

  async job(id: string): Promise<JobAnswer | undefined> {
    return id === ID ? { report: this.#tell(), isFinal: this.#isFinal } : undefined;
  }

  #tell(): JobReport {
    this.#waitsSinceMs = this.#isFinal ? undefined : Date.now();
    if (this.#isFinal) this.#onEndSeen();
    return asOf(this.#report, Date.now());
  }

  async #readFull(uid: string): Promise<JobReport> {
    const { output } = this.#spec;
    const storage = storageOf(output);
    const path = new Output(storage, output.path).history(uid, REPORT_FILE);
    return parseReport(String(await storage.read(path)), path);
  }
}
