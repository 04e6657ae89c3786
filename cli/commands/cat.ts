import { once } from "node:events";
import { JobError } from "../../api/job-error.ts";
import { readJob } from "../../operator/kube/read-job.ts";
import { type PodFlags, podSettings } from "../cluster/job-flags.ts";
import { absolutePattern } from "../job/localize.ts";
import { type ClusterOptions, connect } from "../kube/connect.ts";
import { getJob } from "../kube/jobs.ts";
import { leaveOnSignals } from "../kube/leaving.ts";
import { outputContent } from "../output-content.ts";
import { outputRows } from "../output-rows.ts";
import { binaryFormatOf, type PartFormatName } from "../part-formats.ts";
import { storageOf } from "../storage.ts";
import { asPlainText } from "../terminal/progress-display.ts";
import type { TransferJob } from "../transfer/build-pod.ts";
import { withTransfer } from "../transfer/transfer.ts";
import { isPath } from "./target.ts";

export type CatOptions = ClusterOptions & PodFlags & { output?: "jsonl"; format?: PartFormatName };

/** `mapreduce cat`. */
export async function cat(target: string, options: CatOptions): Promise<number> {
  const { output, format } = options;
  const onNews = (message: string): void => console.error(asPlainText(message));
  if (format && !output)
    throw new JobError("InvalidSpec", "--format says how to read rows, so it needs -o jsonl.");
  const needsPod = options.claim ?? options.envFromSecret;
  if (isPath(target, options) && !needsPod) {
    const path = absolutePattern(process.cwd(), target);
    const storage = storageOf({ path });
    await print(output ? outputRows(storage, path, { format, warn: onNews }) : outputContent(storage, path));
    return 0;
  }
  const cluster = await connect(options);
  leaveOnSignals();
  let job: TransferJob = { spec: { input: [], output: { path: target }, ...podSettings(options) } };
  if (!isPath(target, options)) {
    const object = await getJob(cluster, target);
    const { metadata, status } = object;
    if (status?.phase !== "Succeeded") {
      const advice = `See: mapreduce status ${metadata.name} -n ${cluster.namespace}`;
      throw new JobError(
        "InvalidSpec",
        `The job ${metadata.name} has no output, since its phase is ${status?.phase ?? "Queued"}. ${advice}`,
      );
    }
    job = { spec: readJob(object).spec, owner: metadata };
  }
  const { path } = job.spec.output;
  await withTransfer(
    cluster,
    job,
    (transfer) => print(output ? transfer.rows(path, format) : transfer.cat(path)),
    onNews,
  );
  return 0;
}

async function print(content: AsyncIterable<Uint8Array>): Promise<void> {
  let isFirst = true;
  for await (const bytes of content) {
    const format = isFirst && process.stdout.isTTY && binaryFormatOf(bytes);
    if (format)
      throw new JobError(
        "InvalidInput",
        `This is ${format}, which a terminal cannot show. Add -o jsonl for its rows.`,
      );
    isFirst = false;
    if (!process.stdout.write(bytes)) await once(process.stdout, "drain");
  }
}
