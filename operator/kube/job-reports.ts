import { API_VERSION, JOB_LABEL, KIND, UID_LABEL } from "../../api/names.ts";
import { type JobReport, parseReport, REPORT_FILE, reportConfigMapName } from "../../api/report.ts";
import type { Clock } from "../../platform/clock.ts";
import { unless } from "../../platform/kube/api-error.ts";
import type { KubeClient } from "../../platform/kube/client.ts";
import { pathOf } from "../../platform/kube/resources.ts";
import { shortenReport } from "../../platform/report/shorten.ts";
import { reportFromStatus, withStatus } from "../../platform/report/with-status.ts";
import type { Job } from "../core/model.ts";

/** Each job's short report, in a ConfigMap that the job owns. */
export class JobReports {
  readonly #client: Pick<KubeClient, "call">;
  readonly #clock: Clock;
  /** The uids of the jobs whose ConfigMap is known to exist, so that a save takes one call. */
  readonly #stored = new Set<string>();

  constructor(client: Pick<KubeClient, "call">, clock: Clock) {
    this.#client = client;
    this.#clock = clock;
  }

  async save(job: Job, sent: string | undefined): Promise<void> {
    if (sent === undefined) {
      // One that is made of the status alone says less than any that is there.
      await this.#create(job, shortenReport(reportFromStatus(job, this.#clock.now())));
      return;
    }
    const report = withStatus(parseReport(sent, "What the AppMaster sent"), job);
    if (this.#stored.has(job.uid) && (await this.#replace(job, report))) return;
    if (!(await this.#create(job, report))) await this.#replace(job, report);
  }

  forget(jobUid: string): void {
    this.#stored.delete(jobUid);
  }

  async #create(job: Job, report: JobReport): Promise<boolean> {
    const path = pathOf("configmaps", job.namespace);
    const body = configMapOf(job, report);
    const created = await unless(["AlreadyExists"], this.#client.call({ method: "POST", path, body }));
    this.#stored.add(job.uid);
    return created !== undefined;
  }

  async #replace(job: Job, report: JobReport): Promise<boolean> {
    const path = pathOf("configmaps", job.namespace, reportConfigMapName(job));
    const body = configMapOf(job, report);
    const replaced = await unless(["NotFound"], this.#client.call({ method: "PUT", path, body }));
    return replaced !== undefined;
  }
}

function configMapOf(job: Job, report: JobReport): object {
  const { name, uid } = job;
  const metadata = {
    name: reportConfigMapName(job),
    labels: { [JOB_LABEL]: name, [UID_LABEL]: uid },
    ownerReferences: [{ apiVersion: API_VERSION, kind: KIND, name, uid, controller: true }],
  };
  return { metadata, data: { [REPORT_FILE]: JSON.stringify(report) } };
}
