import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../api/job-error.ts";
import { API_VERSION, JOB_LABEL, KIND, UID_LABEL } from "../api/names.ts";
import { type JobReport, parseReport, REPORT_FILE, reportConfigMapName } from "../api/report.ts";
import { isActive, isFinished } from "../api/status.ts";
import { unless } from "../platform/kube/api-error.ts";
import type { KubeClient } from "../platform/kube/client.ts";
import { pathOf } from "../platform/kube/resources.ts";
import type { Logger } from "../platform/log.ts";
import { shortenReport } from "../platform/report/shorten.ts";
import { reportFromStatus, withStatus } from "../platform/report/with-status.ts";
import type { Job } from "./core/model.ts";

const RETRIES_MS = [1000, 5000, 30_000];

/**
 * Keeps one job's short report in its ConfigMap. It writes when the AppMaster has sent a report and when the job
 * ends, and at no other time. Nothing waits for it.
 */
export class ReportKeeper {
  readonly #client: Pick<KubeClient, "call">;
  readonly #log: Logger;
  /** The AppMaster's last, for a job that is ended from outside. */
  #text: string | undefined;
  #exists = false;
  #due: { job: Job; text: string | undefined } | undefined;
  #isWriting = false;

  constructor(client: Pick<KubeClient, "call">, log: Logger) {
    this.#client = client;
    this.#log = log;
  }

  /** `before` is the job without the status that was just decided. */
  update(before: Job, job: Job, news: string | undefined): void {
    if (isFinished(before.status.phase)) return;
    const text = news ?? this.#text;
    this.#text = isActive(job.status.phase) ? text : undefined;
    if (news === undefined && !isFinished(job.status.phase)) return;
    this.#due = { job, text };
    if (!this.#isWriting) void this.#drain();
  }

  async #drain(): Promise<void> {
    this.#isWriting = true;
    const retriesMs = [...RETRIES_MS];
    for (let due = this.#due; due; due = this.#due) {
      this.#due = undefined;
      try {
        await this.#write(due.job, due.text);
      } catch (error) {
        this.#log.warn({ job: due.job.name, cause: messageOf(error) }, "could not write the job's report");
        // A running job soon sends another.
        const waitMs = isFinished(due.job.status.phase) ? retriesMs.shift() : undefined;
        if (waitMs !== undefined) this.#due = await sleep(waitMs, due, { ref: false });
      }
    }
    this.#isWriting = false;
  }

  async #write(job: Job, text: string | undefined): Promise<void> {
    const report =
      text === undefined
        ? shortenReport(reportFromStatus(job, Date.now()))
        : withStatus(parseReport(text, "What the AppMaster sent"), job);
    const body = configMapOf(job, report);
    const replace = (): Promise<unknown> => {
      const path = pathOf("configmaps", job.namespace, body.metadata.name);
      return unless(["NotFound"], this.#client.call({ method: "PUT", path, body }));
    };
    // One that is made of the status alone says less than any that is there.
    if (this.#exists && (text === undefined || (await replace()))) return;
    const path = pathOf("configmaps", job.namespace);
    const created = await unless(["AlreadyExists"], this.#client.call({ method: "POST", path, body }));
    this.#exists = true;
    if (!created && text !== undefined) await replace();
  }
}

function configMapOf(job: Job, report: JobReport): { metadata: { name: string } & object; data: object } {
  const { name, uid } = job;
  const metadata = {
    name: reportConfigMapName(job),
    labels: { [JOB_LABEL]: name, [UID_LABEL]: uid },
    ownerReferences: [{ apiVersion: API_VERSION, kind: KIND, name, uid, controller: true }],
  };
  return { metadata, data: { [REPORT_FILE]: JSON.stringify(report) } };
}
