import { JobError } from "../../api/job-error.ts";

export interface Address {
  Bucket: string;
  Key: string;
}

/** As in the AWS CLI, a key is taken as it is written: `%`, `+`, `?` and `#` stand for themselves. */
export function addressOf(path: string): Address {
  const [, Bucket = "", Key = ""] = /^[^:]+:\/\/([^/]*)\/?(.*)$/s.exec(path) ?? [];
  if (/^[\w.-]+$/.test(Bucket)) return { Bucket, Key };
  // Without the path, which may hold a password.
  const advice = "Write s3://BUCKET/KEY, and put the server and the credentials in the s3 field beside it.";
  throw new JobError("InvalidSpec", `An S3 path does not start with the name of a bucket. ${advice}`);
}
