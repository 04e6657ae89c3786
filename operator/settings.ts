import * as z from "zod";
import { validate } from "../api/validation.ts";

const seconds = z.int().min(1);

const settingsSchema = z.strictObject({
  /** The image that jobs' pods run, which is the operator's own. */
  image: z.string().min(1),
  imagePullPolicy: z.string().optional(),
  /** The name of the Lease, and of the Secret that holds the signing key. */
  name: z.string().min(1),
  namespace: z.string().min(1),
  /** Where jobs' pods reach either replica. */
  controlUrl: z.url(),
  port: z.int(),
  /** Empty is all of them. */
  namespaces: z.array(z.string()),
  caps: z.strictObject({ overall: z.int().min(0), perNamespace: z.int().min(0) }),
  deadlines: z.strictObject({
    faultSeconds: seconds,
    startSeconds: seconds,
    queueSeconds: seconds,
    storageSeconds: seconds,
  }),
  /** For a job with a Python module. A chart from before that does not set it. */
  pythonImage: z.string().optional(),
  encryption: z.boolean().optional(),
  podTemplate: z.looseObject({}),
});

const environmentSchema = z.object({
  MAPREDUCE_SETTINGS: z
    .string()
    .transform((text): unknown => JSON.parse(text))
    .pipe(settingsSchema),
  POD_NAME: z.string(),
  POD_IP: z.string(),
});

export type Settings = z.infer<typeof settingsSchema> & { podName: string; podIp: string };

/** The chart sets these variables. They are between it and the operator, and no part of the contract. */
export function readSettings(environment: NodeJS.ProcessEnv): Settings {
  const { MAPREDUCE_SETTINGS, POD_NAME, POD_IP } = validate(environmentSchema, environment);
  return { ...MAPREDUCE_SETTINGS, podName: POD_NAME, podIp: POD_IP };
}
