import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { parseAllDocuments } from "yaml";
import * as z from "zod";
import { JobError, messageOf } from "../../api/job-error.ts";
import { API_VERSION, KIND } from "../../api/names.ts";
import { specSchema } from "../../api/spec.ts";
import { validate } from "../../api/validation.ts";

const MODULE_NAME = /\.m?[jt]s$/;

const manifestSchema = z.strictObject({
  apiVersion: z.literal(API_VERSION),
  kind: z.literal(KIND),
  metadata: z
    .looseObject({
      name: z.string().optional(),
      generateName: z.string().optional(),
      namespace: z.string().optional(),
    })
    .optional(),
  spec: specSchema,
  status: z.unknown().optional(),
});
export type Manifest = z.infer<typeof manifestSchema>;

const configMapSchema = z.object({
  kind: z.literal("ConfigMap"),
  metadata: z.object({ name: z.string() }),
  data: z.record(z.string(), z.string()).optional(),
  binaryData: z.record(z.string(), z.string()).optional(),
});
export type ConfigMap = z.infer<typeof configMapSchema>;

const jobDocumentSchema = z.looseObject({ spec: z.looseObject({ output: z.looseObject({}).optional() }) });

export interface Overrides {
  input?: string[];
  output?: string;
}

/** Reads the one job of a YAML file, and the ConfigMaps that stand beside it. A module stands for a job of its own. */
export async function readManifest(
  path: string,
  overrides: Overrides,
): Promise<{ job: Manifest; configMaps: ConfigMap[]; others: number }> {
  try {
    const documents = MODULE_NAME.test(path)
      ? [jobOfModule(path, overrides)]
      : parseDocuments(new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path)));
    const jobs = documents.length === 1 ? documents : documents.filter(isJob);
    if (jobs.length !== 1) throw new Error(`expected one ${KIND}, and found ${jobs.length}`);
    const job = validate(manifestSchema, override(jobs[0], overrides));
    const configMaps = documents.flatMap((document) => configMapSchema.safeParse(document).data ?? []);
    return { job, configMaps, others: documents.length - configMaps.length - 1 };
  } catch (error) {
    throw new JobError("InvalidSpec", `${path}: ${messageOf(error)}`);
  }
}

function jobOfModule(path: string, { input, output }: Overrides): object {
  if (!input || !output) throw new Error("a module needs --input and --output.");
  return { apiVersion: API_VERSION, kind: KIND, spec: { module: { path: `./${basename(path)}` } } };
}

function parseDocuments(text: string): unknown[] {
  const documents = parseAllDocuments(text, { merge: true });
  const [error] = documents.flatMap((document) => document.errors);
  if (error) throw error;
  return documents.map((document): unknown => document.toJS()).filter((document) => document !== null);
}

function isJob(document: unknown): boolean {
  return z.object({ kind: z.literal(KIND) }).safeParse(document).success;
}

/** Before validation, so that a manifest may leave out what the command line gives. */
function override(document: unknown, { input, output }: Overrides): unknown {
  const job = jobDocumentSchema.safeParse(document).data;
  if (!job) return document;
  if (input) job.spec.input = input.map((path) => ({ path }));
  if (output) job.spec.output = { ...job.spec.output, path: output };
  return job;
}
