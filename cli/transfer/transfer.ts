/** Files go in and out of a cluster through a short-lived pod with a job's volumes and credentials. */
import { createReadStream } from "node:fs";
import { MIB } from "../../api/limits.ts";
import type { Content } from "../../storage/whole-files.ts";
import type { Cluster } from "../kube/connect.ts";
import type { TransferJob } from "./build-pod.ts";
import { exchange } from "./exchange.ts";
import { withTransferPod } from "./pod.ts";
import { type Request, whole } from "./protocol.ts";

export interface Upload {
  /** A file of this machine, or the content itself. */
  from: string | Buffer;
  to: string;
}

export interface Transfer {
  /** Writes below the job's output, unless the job would refuse that output. */
  upload(files: readonly Upload[]): Promise<void>;
  /** One file, as it is stored. */
  read(path: string): Promise<Buffer>;
  /** The visible files of a folder, in order and unpacked. */
  cat(path: string): AsyncIterable<Uint8Array>;
}

/** The pod is deleted when `work` ends. `onNews` hears why it is slow to start. */
export function withTransfer<Result>(
  cluster: Cluster,
  job: TransferJob,
  work: (transfer: Transfer) => Promise<Result>,
  onNews: (message: string) => void = () => {},
): Promise<Result> {
  return withTransferPod(cluster, job, onNews, (pod) => {
    const ask = (
      action: Request["action"],
      paths: string[],
      files?: Iterable<Content>,
    ): AsyncIterable<Buffer> =>
      exchange(cluster, pod, { version: 1, output: job.spec.output, action, paths }, files);
    return work({
      upload: async (files) => {
        await whole(
          ask(
            "write",
            files.map(({ to }) => to),
            contentsOf(files),
          ),
        );
      },
      read: (path) => whole(ask("read", [path])),
      cat: (path) => ask("cat", [path]),
    });
  });
}

function* contentsOf(files: readonly Upload[]): Generator<Content> {
  for (const { from } of files)
    yield typeof from === "string" ? createReadStream(from, { highWaterMark: MIB }) : inPieces(from);
}

function* inPieces(bytes: Buffer): Generator<Buffer> {
  for (let at = 0; at < bytes.length; at += MIB) yield bytes.subarray(at, at + MIB);
}
