import * as z from "zod";
import { objectName } from "./fields.ts";

export const s3Schema = z
  .strictObject({
    endpoint: z
      .string()
      .max(1024)
      .regex(
        /^https?:\/\/[^/@?#\s]+(\/[^@?#\s]*)?$/,
        "expected a URL without a password, such as http://minio:9000",
      )
      .optional()
      .describe("The server's URL, such as http://minio:9000. Default: AWS_ENDPOINT_URL, or else Amazon S3."),
    region: objectName
      .optional()
      .describe(
        "The bucket's region. Default: the AWS SDK's, or else us-east-1. A redirect to another is followed.",
      ),
    pathStyle: z
      .boolean()
      .optional()
      .describe("Name the bucket in the URL's path, and not in its host. Default: true with an endpoint."),
    secretName: objectName
      .regex(/^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$/, "expected the name of a Secret")
      .optional()
      .describe(
        "A Secret with AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and, if needed, AWS_SESSION_TOKEN. Default, and always on one machine: the AWS SDK's usual credentials.",
      ),
    anonymous: z.boolean().optional().describe("Sign no request, as for a public bucket."),
    requesterPays: z
      .boolean()
      .optional()
      .describe("Agree to pay for the requests, where the bucket asks for that."),
    kmsKeyId: z
      .string()
      .min(1)
      .max(2048)
      .optional()
      .describe("The KMS key, by id, alias or ARN, with which the server encrypts all that is written."),
  })
  .refine(({ anonymous, secretName }) => !(anonymous && secretName), {
    path: ["anonymous"],
    message: "would leave the Secret unused. Set it or secretName",
  })
  .optional()
  .describe("For an s3:// or s3a:// path: where the bucket is, and how to sign in.");
export type S3Spec = NonNullable<z.infer<typeof s3Schema>>;
