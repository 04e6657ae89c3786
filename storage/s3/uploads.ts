/**
 * On S3, a staged part is a multipart upload that has not been completed. Each is recorded in the staging before
 * its first byte, and removing the staging aborts it. So it can be published only while its staging is there.
 */
import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import type { Part } from "@aws-sdk/client-s3";
import * as z from "zod";
import { JobError } from "../../api/job-error.ts";
import { GIB } from "../../api/limits.ts";
import { mapAtOnce } from "../../platform/concurrency.ts";
import type { StagedPart } from "../../platform/protocol/task.ts";
import { stagingGone } from "../errors.ts";
import { CHUNKS_AT_ONCE, chunkSlots, MIN_CHUNK_BYTES, SMALL_PART_BYTES } from "../objects/chunks.ts";
import { isStanding, type PartStaging, TRACE } from "../objects/objects.ts";
import type { Upload } from "../remote/buffered-part.ts";
import { joinPath } from "../storage.ts";
import { type Address, addressOf } from "./address.ts";
import type { Connection } from "./connection.ts";
import { except, oddReply } from "./failures.ts";
import type { S3Objects } from "./objects.ts";

/** An object's metadata says which upload it came from. Its ETag cannot be known beforehand under KMS. */
const MARK = "mapreduce-upload";

/** S3 takes 10,000 chunks, each but the last of at least 5 MiB, and 5 TiB in all. */
const MAX_CHUNKS = 10_000;
const MAX_OBJECT_BYTES = 5 * 1024 * GIB;

const recordSchema = z.object({ version: z.literal(1), key: z.string(), uploadId: z.string() });

type Multipart = Address & { UploadId: string };

export function chunkBytesFor(path: string, sizeBytes: number): number {
  if (sizeBytes <= MAX_OBJECT_BYTES) return Math.max(MIN_CHUNK_BYTES, Math.ceil(sizeBytes / MAX_CHUNKS));
  throw new JobError(
    "LimitExceeded",
    `${path} would be larger than the 5 TiB that S3 takes. Raise reduce.tasks.`,
  );
}

export class Uploads implements PartStaging {
  readonly #connection: Connection;
  readonly #objects: S3Objects;

  constructor(connection: Connection, objects: S3Objects) {
    this.#connection = connection;
    this.#objects = objects;
  }

  /** After an outage it goes on in the same multipart upload, with the chunks that are missing. */
  uploadOf(output: string, staging: string, name: string): Upload {
    const path = joinPath(output, name);
    const version = randomUUID();
    const sent = new Set<number>();
    let begun: Multipart | undefined;

    return async (buffered, onProgress) => {
      const { sizeBytes } = buffered;
      const chunkBytes = chunkBytesFor(path, sizeBytes);
      begun ??= await this.#begin(path, version);
      const multipart = begun;
      if (sent.size === 0 && !(await this.#record(multipart, staging))) throw stagingGone(output);

      const send = async (index: number): Promise<void> => {
        const Body = buffered.read(index * chunkBytes, chunkBytes);
        const chunk = { ...multipart, PartNumber: index + 1, Body };
        const answer = await this.#connection.ask("write", path, (client, sdk) =>
          client.send(new sdk.UploadPartCommand(chunk)).catch(except("NoSuchUpload")),
        );
        if (!answer) throw stagingGone(output);
        sent.add(index);
        onProgress(Math.min(sent.size * chunkBytes, sizeBytes));
      };
      const chunks = Math.max(Math.ceil(sizeBytes / chunkBytes), 1);
      const missing = [...Array(chunks).keys()].filter((index) => !sent.has(index));
      const sendInTurn = sizeBytes > SMALL_PART_BYTES ? (index: number) => chunkSlots(send, index) : send;
      await mapAtOnce(missing, sendInTurn, CHUNKS_AT_ONCE);
      return { name, sizeBytes, version, handle: encodeURIComponent(multipart.UploadId) };
    };
  }

  async canPublish(output: string, part: StagedPart): Promise<boolean> {
    return (await this.#chunksOf(output, part)) !== undefined || this.#isPublished(output, part);
  }

  async publish(output: string, part: StagedPart): Promise<void> {
    const chunks = await this.#chunksOf(output, part);
    const Parts = chunks?.map(({ PartNumber, ETag }) => ({ PartNumber, ETag }));
    const request = { ...multipartOf(output, part), MultipartUpload: { Parts } };
    const answer =
      chunks &&
      (await this.#connection.ask("write", joinPath(output, part.name), (client, sdk) =>
        client.send(new sdk.CompleteMultipartUploadCommand(request)).catch(except("NoSuchUpload")),
      ));
    if (!answer && !(await this.#isPublished(output, part))) throw stagingGone(output);
  }

  /** Removes an object and, before it, the upload that it records, if it is such a record. */
  async remove(path: string): Promise<void> {
    const content = posix.basename(path) === TRACE && (await this.#objects.get(path));
    if (content) {
      const { key, uploadId } = recordSchema.parse(JSON.parse(content.toString()));
      const upload = { ...addressOf(path), Key: key, UploadId: uploadId };
      await this.#connection.ask("remove", path, (client, sdk) =>
        client.send(new sdk.AbortMultipartUploadCommand(upload)).catch(except("NoSuchUpload")),
      );
    }
    await this.#objects.delete(path);
  }

  async #begin(path: string, version: string): Promise<Multipart> {
    const address = addressOf(path);
    const { UploadId } = await this.#connection.ask("write", path, (client, sdk) =>
      client.send(new sdk.CreateMultipartUploadCommand({ ...address, Metadata: { [MARK]: version } })),
    );
    if (!UploadId) throw oddReply("write", path, "names no multipart upload");
    return { ...address, UploadId };
  }

  /**
   * Returns false if the staging is gone. It records first and looks afterwards, so that either it or whoever removes
   * the staging sees the other.
   */
  async #record({ Key, UploadId }: Multipart, staging: string): Promise<boolean> {
    const record: z.infer<typeof recordSchema> = { version: 1, key: Key, uploadId: UploadId };
    await this.#objects.put(joinPath(staging, TRACE), JSON.stringify(record));
    if (await isStanding(this.#objects, posix.dirname(staging))) return true;
    await this.remove(joinPath(staging, TRACE));
    return false;
  }

  /** Undefined unless the upload is open, and holds the whole part. */
  #chunksOf(output: string, part: StagedPart): Promise<Part[] | undefined> {
    return this.#connection.ask("write", joinPath(output, part.name), async (client, sdk) => {
      const chunks: Part[] = [];
      let PartNumberMarker: string | undefined;
      do {
        const request = new sdk.ListPartsCommand({ ...multipartOf(output, part), PartNumberMarker });
        const page = await client.send(request).catch(except("NoSuchUpload"));
        if (!page) return undefined;
        chunks.push(...(page.Parts ?? []));
        PartNumberMarker = page.IsTruncated ? page.NextPartNumberMarker : undefined;
      } while (PartNumberMarker);
      const sizeBytes = chunks.reduce((sum, { Size = 0 }) => sum + Size, 0);
      return chunks.length > 0 && sizeBytes === part.sizeBytes ? chunks : undefined;
    });
  }

  async #isPublished(output: string, { name, version }: StagedPart): Promise<boolean> {
    return (await this.#objects.head(joinPath(output, name)))?.Metadata?.[MARK] === version;
  }
}

function multipartOf(output: string, { name, handle }: StagedPart): Multipart {
  return { ...addressOf(joinPath(output, name)), UploadId: decodeURIComponent(handle) };
}
