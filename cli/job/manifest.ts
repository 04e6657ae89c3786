import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { buffer } from "node:stream/consumers";
import * as z from "zod";
import { cronSpecSchema } from "../../api/cron-job.ts";
import { JobError, messageOf } from "../../api/job-error.ts";
import { API_VERSION, CRON_KIND, KIND } from "../../api/names.ts";
import { type JobSpec, specSchema } from "../../api/spec.ts";
import { validate } from "../../api/validation.ts";
import { expandVars } from "../../api/vars.ts";
import { type FlaggedInputs, withInputFlags } from "./input-flags.ts";
import { jobOfLatestTime } from "./latest-time.ts";
import { readRequirements } from "./requirements.ts";
import {
  idleFlagWarnings,
  type SettingsFlags,
  withRequirements,
  withSettingsFlags,
} from "./settings-flags.ts";
import { parseYaml } from "./yaml.ts";

/** In place of a manifest it is standard input, and in place of an output standard output. */
export const STANDARD_STREAM = "-";

const MODULE_NAME = /\.(?:m?[jt]s|py)$/;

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

const cronManifestSchema = manifestSchema.extend({ kind: z.literal(CRON_KIND), spec: cronSpecSchema });
export type CronManifest = z.infer<typeof cronManifestSchema>;

const configMapSchema = z.object({
  kind: z.literal("ConfigMap"),
  metadata: z.object({ name: z.string() }),
  data: z.record(z.string(), z.string()).optional(),
  binaryData: z.record(z.string(), z.string()).optional(),
});
export type ConfigMap = z.infer<typeof configMapSchema>;

const jobDocumentSchema = z.looseObject({ spec: z.looseObject({ output: z.looseObject({}).optional() }) });
const entriesSchema = z.array(z.looseObject({})).catch([]);

export interface Overrides extends SettingsFlags {
  input?: string[];
  output?: string | undefined;
  /** The path of a requirements file. */
  requirements?: string;
}

export interface ManifestFile extends Omit<FlaggedInputs, "entries"> {
  /** Its variables are replaced, and it has no `vars` left. */
  job: Manifest;
  /** Set if the file holds a schedule. `job` is then that of its latest time. */
  cronJob?: CronManifest | undefined;
  configMaps: ConfigMap[];
  /** How many documents are neither. */
  others: number;
}

/** Reads the one job of a YAML file, and the ConfigMaps that stand beside it. A module stands for a job of its own. */
export async function readManifest(path: string, overrides: Overrides): Promise<ManifestFile> {
  const [only, ...more] = await readManifests(path, overrides);
  if (more.length === 0) return only;
  throw refusal(
    path,
    `expected one ${KIND}, and found ${1 + more.length}. Apply them with kubectl, or split the file.`,
  );
}

/** One for each job of the file. */
export async function readManifests(
  path: string,
  overrides: Overrides,
): Promise<[ManifestFile, ...ManifestFile[]]> {
  try {
    const documents = MODULE_NAME.test(path)
      ? [jobOfModule(path, overrides)]
      : parseYaml(await (path === STANDARD_STREAM ? buffer(process.stdin) : readFile(path)));
    const jobs = documents.length === 1 ? documents : documents.filter(isJob);
    if (jobs.length > 1 && (overrides.input ?? overrides.output))
      throw new Error(
        `it has ${jobs.length} jobs, and a path on the command line can be meant for only one. Use --var.`,
      );
    const configMaps = documents.flatMap((each) => configMapSchema.safeParse(each).data ?? []);
    const others = documents.length - configMaps.length - jobs.length;
    const read = await Promise.all(jobs.map((document) => readJob(document, overrides)));
    const [first, ...more] = read.map((each) => ({ ...each, configMaps, others }));
    if (!first) throw new Error(`expected one ${KIND}, and found 0`);
    return [first, ...more];
  } catch (error) {
    throw refusal(path, messageOf(error));
  }
}

async function readJob(
  given: unknown,
  overrides: Overrides,
): Promise<Omit<ManifestFile, "configMaps" | "others">> {
  const cronJob = Object(given).kind === CRON_KIND ? validate(cronManifestSchema, given) : undefined;
  const { document, inputs } = override(cronJob ? jobOfLatestTime(cronJob, Date.now()) : given, overrides);
  const job = validate(manifestSchema, document);
  return {
    job: { ...job, spec: await finalSpec(job.spec, overrides) },
    cronJob,
    flagged: inputs?.flagged ?? new Set(),
    warnings: [...(inputs?.warnings ?? []), ...idleFlagWarnings(job.spec, overrides)],
  };
}

function refusal(path: string, problem: string): JobError {
  return new JobError("InvalidSpec", `${path === STANDARD_STREAM ? "Standard input" : path}: ${problem}`);
}

/** Flags may bring a bad name, and variables an empty path, so the spec is checked after each. */
async function finalSpec(given: JobSpec, overrides: Overrides): Promise<JobSpec> {
  const { requirements } = overrides;
  let spec = withSettingsFlags(given, overrides);
  if (requirements !== undefined) spec = withRequirements(spec, await readRequirements(requirements));
  const expanded = expandVars(validate(specSchema, spec, ["spec"]));
  return validate(specSchema, expanded, ["spec"]);
}

function jobOfModule(path: string, { input, output }: Overrides): object {
  if (!input || !output) throw new Error("a module needs --input and --output.");
  return { apiVersion: API_VERSION, kind: KIND, spec: { module: { path: `./${basename(path)}` } } };
}

function isJob(document: unknown): boolean {
  return z.object({ kind: z.enum([KIND, CRON_KIND]) }).safeParse(document).success;
}

/** Before validation, so that a manifest may leave out what the command line gives. */
function override(
  document: unknown,
  { input, output }: Overrides,
): { document: unknown; inputs?: FlaggedInputs | undefined } {
  const job = jobDocumentSchema.safeParse(document).data;
  if (!job) return { document };
  const inputs = input && withInputFlags(entriesSchema.parse(job.spec.input), input);
  if (inputs) job.spec.input = inputs.entries;
  if (output) job.spec.output = { ...job.spec.output, path: output };
  return { document: job, inputs };
}
