/** Servers that only resemble S3, and proxies before it, may answer with success and something other than was asked. */
import type { GetObjectOutput, ListObjectsV2Output } from "@aws-sdk/client-s3";
import { inputChanged } from "../errors.ts";
import { startOfRange } from "../objects/range.ts";
import type { PlannedFile } from "../storage.ts";
import { oddReply } from "./failures.ts";

const PARTIAL_CONTENT = 206;

export function startOfBody(
  file: PlannedFile,
  position: number,
  status: number | undefined,
  { ETag, ContentRange, ContentLength }: Pick<GetObjectOutput, "ETag" | "ContentRange" | "ContentLength">,
): number {
  if (ETag !== undefined && bare(ETag) !== bare(file.version)) throw inputChanged(file.path);
  if (ContentRange === undefined && status === PARTIAL_CONTENT) {
    // Some servers honour the range, and only the length shows it.
    if (ContentLength === file.sizeBytes - position) return position;
    throw oddReply("read", file.path, "does not say which bytes it has");
  }
  return startOfRange(file, position, { contentRange: ContentRange, contentLength: ContentLength });
}

/** A proxy may make an ETag weak, and some listings leave out its quotes. */
function bare(etag: string): string {
  return etag.replace(/^W\//, "").replaceAll('"', "");
}

/** Each of these faults would leave files out of a job, or make them look empty. */
export function checkListing(prefix: string, listing: ListObjectsV2Output): void {
  const { Name, IsTruncated, NextContinuationToken, Contents = [] } = listing;
  if (Name === undefined && IsTruncated === undefined) throw oddReply("list", prefix, "is no listing");
  if (IsTruncated && !NextContinuationToken)
    throw oddReply("list", prefix, "is cut short, and does not say how to go on, as ListObjectsV2 must");
  if (Contents.some(({ Key, Size }) => Key === undefined || Size === undefined))
    throw oddReply("list", prefix, "has a file without a name or a size");
}
