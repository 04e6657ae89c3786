/** What S3's errors mean for a job. Its own words about signing in are left out, since they can quote a key. */

import { AttemptError, codeOf, JobError, messageOf } from "../../api/job-error.ts";
import { clip } from "../../api/limits.ts";
import type { S3Spec } from "../../api/spec/s3.ts";
import type { Intent } from "../objects/objects.ts";
import { isAwayError, isAwayStatus, Outage } from "../outage/outage.ts";
import { addressOf } from "./address.ts";

const BAD_CREDENTIALS = [
  "InvalidAccessKeyId",
  "SignatureDoesNotMatch",
  "InvalidToken",
  "InvalidTokenId",
  "ExpiredToken",
];
const WRONG_REGION = ["AuthorizationHeaderMalformed", "PermanentRedirect", "InvalidRegion"];
/** S3 gives these with a status of 400 or 409, and asks for the request again. */
const TRY_AGAIN = ["RequestTimeout", "ConditionalRequestConflict", "OperationAborted", "InternalError"];
const TO_READ = "s3:GetObject and s3:ListBucket";
const TO_WRITE = "s3:PutObject, s3:DeleteObject, s3:AbortMultipartUpload and s3:ListMultipartUploadParts";
const OTHER_DENIALS =
  "A bucket may also ask for s3.requesterPays or s3.kmsKeyId, or for rights on its KMS key.";

/** The server knows the credentials, and their policy forbids the request. */
export class Denied extends JobError {}

export function statusOf(error: unknown): number | undefined {
  return (error as { $metadata?: { httpStatusCode?: number } }).$metadata?.httpStatusCode;
}

/** Amazon names the bucket's region when it is asked in another. */
export function regionNamedIn(error: unknown): string | undefined {
  if (![301, 307, 400].includes(statusOf(error) ?? 0)) return undefined;
  return (error as { $response?: { headers?: Record<string, string> } }).$response?.headers?.[
    "x-amz-bucket-region"
  ];
}

/** For a `catch`: gives undefined in place of the errors of these names. */
export function except(...names: string[]): (error: Error) => undefined {
  return (error) => {
    if (!names.includes(error.name)) throw error;
    return undefined;
  };
}

/** An Outage where waiting may help, and another JobError where nothing can. */
export function explain(error: unknown, intent: Intent, path: string, settings: S3Spec): Error {
  if (error instanceof JobError) return error;
  const { name } = error as Error;
  const status = statusOf(error);
  const { endpoint } = settings;
  const server = endpoint?.replace(/\/\/.*@/, "//") ?? "Amazon S3";
  const credentials = credentialsIn(settings);
  const failed = `Cannot ${intent} ${path}:`;
  const fatal = (message: string): Error => new JobError("StorageFailed", `${failed} ${message}`);

  if (name === "CredentialsProviderError") {
    const advice =
      "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY or, on a cluster, s3.secretName. For a public bucket, set s3.anonymous.";
    return new AttemptError(`${failed} no AWS credentials were found. ${advice}`);
  }
  if (BAD_CREDENTIALS.includes(name))
    return fatal(
      `${server} does not accept ${credentials} (${name}). Check the access key, its secret and any session token.`,
    );
  if (name === "NoSuchBucket")
    return fatal(
      `${server} has no bucket "${addressOf(path).Bucket}". Create it, or check the path and s3.endpoint.`,
    );
  if (name === "RequestTimeTooSkewed")
    return fatal(`this machine's clock is far from that of ${server}. Set it right.`);
  if (WRONG_REGION.includes(name)) return fatal(`the bucket is in another region (${name}). Set s3.region.`);
  if (status === 401 || status === 403) {
    const needs = intent === "read" || intent === "list" ? TO_READ : TO_WRITE;
    const said = clip(messageOf(error).replace(/\.$/, ""));
    const message = `${server} does not let ${credentials} do that (${name}: ${said}). Allow them ${needs} there. ${OTHER_DENIALS}`;
    return new Denied("StorageFailed", `${failed} ${message}`);
  }
  return otherFailure(error as Error, failed, server);
}

function credentialsIn({ anonymous, secretName }: S3Spec): string {
  if (anonymous) return "anonymous callers";
  return secretName ? `the credentials in the Secret "${secretName}"` : "the AWS credentials";
}

function otherFailure(error: Error, failed: string, server: string): Error {
  const { name } = error;
  const status = statusOf(error);
  const isCutOff = isAwayError(error) || name === "TimeoutError";
  if (isCutOff || status === undefined) {
    const advice = "Check s3.endpoint, and that the server can be reached from where the job runs.";
    const cause = messageOf(error).split("\n")[0] || codeOf(error);
    const message = `${failed} ${server} does not answer (${cause}). ${advice}`;
    return isCutOff ? new Outage(message) : new AttemptError(message);
  }
  const said = `${failed} ${server} answered ${status} ${name}: ${messageOf(error).split("\n")[0]}.`;
  if (isAwayStatus(status) || TRY_AGAIN.includes(name)) return new Outage(`${said} Check the server's log.`);
  return new AttemptError(`${said} Check the path, s3.endpoint and the server's log.`);
}

/** For a reply that counts as a success, and would be misread as one. */
export function oddReply(intent: Intent, path: string, fault: string): JobError {
  const advice = "Check that s3.endpoint names an S3 server, and any proxy before it.";
  return new JobError("StorageFailed", `Cannot ${intent} ${path}: the server's reply ${fault}. ${advice}`);
}
