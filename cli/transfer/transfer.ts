/** Files go in and out of a cluster through a short-lived pod with a job's volumes and credentials. */
import { createReadStream } from "node:fs";
import * as z from "zod";
import { MIB } from "../../api/limits.ts";
import type { Content } from "../../storage/whole-files.ts";
import { type Leftover, leftoverSchema } from "../clean/survey.ts";
import type { Cluster } from "../kube/connect.ts";
import type { TransferJob } from "./build-pod.ts";
import { exchange } from "./exchange.ts";
import { withTransferPod } from "./pod.ts";
import { type Request, WARNING_START, whole } from "./protocol.ts";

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
  /** Their rows, as JSON Lines. */
  rows(path: string, format: Request["format"]): AsyncIterable<Uint8Array>;
  /** Finishes the last commit of the job's output, and says what came of it. */
  finish(): Promise<string>;
  /** What jobs have left in the outputs at a path. */
  survey(path: string, withHistory: boolean): Promise<Leftover[]>;
  /** Returns false if it has to stay after all. */
  removeLeftover(path: string): Promise<boolean>;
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
      rows: (path, format) => {
        const request: Request = {
          version: 1,
          output: job.spec.output,
          action: "rows",
          paths: [path],
          format,
        };
        return lessWarnings(exchange(cluster, pod, request), onNews);
      },
      finish: async () => String(await whole(ask("finish", []))),
      survey: (path, withHistory) =>
        parsed(leftoverSchema.array(), ask(withHistory ? "surveyWithHistory" : "survey", [path])),
      removeLeftover: (path) => parsed(z.boolean(), ask("removeLeftover", [path])),
    });
  });
}

async function* lessWarnings(
  answer: AsyncIterable<Buffer>,
  warn: (warning: string) => void,
): AsyncGenerator<Buffer> {
  const tail: Buffer[] = [];
  for await (const bytes of answer) {
    const rowsEnd = tail.length > 0 ? 0 : bytes.indexOf(WARNING_START);
    if (rowsEnd >= 0) tail.push(bytes.subarray(rowsEnd));
    yield rowsEnd >= 0 ? bytes.subarray(0, rowsEnd) : bytes;
  }
  for (const warning of String(Buffer.concat(tail)).split(WARNING_START).slice(1)) warn(warning);
}

async function parsed<Answer>(schema: z.ZodType<Answer>, answer: Content): Promise<Answer> {
  return schema.parse(JSON.parse(String(await whole(answer))));
}

function* contentsOf(files: readonly Upload[]): Generator<Content> {
  for (const { from } of files)
    yield typeof from === "string" ? createReadStream(from, { highWaterMark: MIB }) : inPieces(from);
}

function* inPieces(bytes: Buffer): Generator<Buffer> {
  for (let at = 0; at < bytes.length; at += MIB) yield bytes.subarray(at, at + MIB);
}
