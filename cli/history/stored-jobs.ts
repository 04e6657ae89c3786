import { JobError, messageOf } from "../../api/job-error.ts";
import { OUTPUT_NAMES } from "../../api/names.ts";
import { type JobReport, parseReport, REPORT_FILE } from "../../api/report.ts";
import { type Entry, joinPath, type Storage } from "../../storage/storage.ts";
import { type JobAnswer, type JobSummary, type Listing, type Source, summaryOf } from "../../ui/answers.ts";
import { PartWriters } from "./part-writers.ts";

/** The jobs whose reports lie at a path: an output, a job's folder in its history, or one report. */
export class StoredJobs implements Source {
  readonly place: string;
  readonly #storage: Storage;
  /** By path, since a report may be large and the list is asked for again and again. */
  readonly #summaries = new Map<string, { version: string; summary: JobSummary }>();
  readonly #writers: PartWriters;

  constructor(storage: Storage, path: string) {
    this.#storage = storage;
    this.place = path;
    this.#writers = new PartWriters(storage);
  }

  async list(): Promise<Listing> {
    const { found, notices } = await this.#survey();
    return { jobs: [...found.values()], notices };
  }

  async job(id: string): Promise<JobAnswer | undefined> {
    for (const [path, summary] of (await this.#survey()).found) {
      if (summary.id === id)
        return { report: await this.#read(path), isInOutput: summary.isInOutput, isFinal: true };
    }
    return undefined;
  }

  /** The summaries by path. One report that cannot be read does not hide the others. */
  async #survey(): Promise<{ found: Map<string, JobSummary>; notices: string[] }> {
    const files = await this.#find();
    const writers = files[0] && (await this.#writers.beside(files[0].path));
    const found = new Map<string, JobSummary>();
    const problems: unknown[] = [];
    for (const file of files) {
      try {
        const summary = await this.#summarize(file);
        found.set(file.path, { ...summary, isInOutput: writers?.has(summary.uid) });
      } catch (error) {
        problems.push(error);
      }
    }
    const notices = problems.map((problem) => `A job is left out. ${messageOf(problem)}`);
    if (found.size > 0) return { found, notices };
    const wanted = joinPath(OUTPUT_NAMES.history, "UID", REPORT_FILE);
    const message = `${this.place} has no job's report. Name a finished job's output, which has ${wanted}, or that file.`;
    throw problems[0] ?? new JobError("InvalidInput", message);
  }

  async #find(): Promise<Entry[]> {
    const storage = this.#storage;
    const entry = await storage.stat(this.place);
    if (entry?.kind !== "folder") return entry ? [entry] : [];
    const isHistory = entry.name === OUTPUT_NAMES.history;
    const jobs = await storage.list(isHistory ? this.place : joinPath(this.place, OUTPUT_NAMES.history));
    const folders = jobs.length > 0 ? jobs.map(({ path }) => path) : [this.place];
    const files = await Promise.all(folders.map((folder) => storage.stat(joinPath(folder, REPORT_FILE))));
    return files.filter((file) => file !== undefined);
  }

  async #summarize({ path, version }: Entry): Promise<JobSummary> {
    const known = this.#summaries.get(path);
    if (known?.version === version) return known.summary;
    const report = await this.#read(path);
    const summary = summaryOf(report.uid, report);
    this.#summaries.set(path, { version, summary });
    return summary;
  }

  async #read(path: string): Promise<JobReport> {
    return parseReport(String(await this.#storage.read(path)), path);
  }
}
