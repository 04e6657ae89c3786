/** Completes a translation with our own flags and the side files. */
import { readFile, stat } from "node:fs/promises";
import { isAbsolute } from "node:path";
import * as z from "zod";
import { messageOf } from "../../../api/job-error.ts";
import { type JobSpec, specSchema } from "../../../api/spec.ts";
import { validate } from "../../../api/validation.ts";
import { schemeOf } from "../../../storage/storage.ts";
import { podSettings, uniqueName } from "../../cluster/job-flags.ts";
import { Shipment } from "../../cluster/ship.ts";
import type { Submission } from "../../cluster/submit.ts";
import { localize } from "../../job/localize.ts";
import { parseYaml } from "../../job/yaml.ts";
import { type Arguments, type Flag, refusal } from "./arguments.ts";
import type { Translation } from "./translate.ts";

const CLUSTER_FLAGS: Flag[] = ["namespace", "context", "kubeconfig"];

const objectSchema = z.record(z.string(), z.unknown());

export async function jobOf(args: Arguments, { spec, files }: Translation): Promise<Submission> {
  const isForCluster = args.has("cluster");
  const stray = CLUSTER_FLAGS.find((flag) => args.has(flag) && !isForCluster);
  if (stray) throw refusal(`--${stray} needs --cluster. Without that, the job runs on this machine.`);
  for (const { path } of files.filter(({ isLocal }) => isLocal)) {
    await stat(path).catch((error: unknown) => {
      throw refusal(`The side file ${path} does not exist or cannot be read: ${messageOf(error)}`);
    });
  }
  const name = uniqueName(spec.streaming?.properties?.["mapreduce.job.name"], "streamjob");
  const inPlace = files.map(({ path, name, archive }) => ({ path, name, archive: archive || undefined }));
  const own = withoutEmpty({ ...spec, files: inPlace, ...podSettingsOf(args) });
  const patches = await Promise.all(args.all("spec").map(readPatch));
  const whole = validate(specSchema, patches.reduce(merge, own), ["spec"]);
  if (!isForCluster) return { name, spec: localize(whole, process.cwd(), []) };
  refuseRelativePaths(whole);
  const shipment = new Shipment(name, whole.output.path);
  for (const [index, { path, name, archive, isLocal }] of files.entries()) {
    if (isLocal)
      whole.files?.splice(index, 1, {
        ...(await shipment.sideFile(path)),
        name,
        archive: archive || undefined,
      });
  }
  return { name, spec: whole, configMap: shipment.configMap, uploads: shipment.uploads };
}

function podSettingsOf(args: Arguments): Partial<JobSpec> {
  return podSettings({
    image: args.first("image"),
    claim: args.all("claim"),
    envFromSecret: args.all("env-from-secret"),
  });
}

async function readPatch(path: string): Promise<unknown> {
  try {
    const [document] = z.tuple([objectSchema]).safeParse(parseYaml(await readFile(path))).data ?? [];
    if (!document) throw new Error("expected one document with the fields of a spec, such as volumes");
    return document.spec ?? document;
  } catch (error) {
    throw refusal(`--spec ${path}: ${messageOf(error)}`);
  }
}

/** Objects merge and lists of objects add up. Any other value, a command too, is replaced. */
function merge(base: unknown, patch: unknown): unknown {
  if (Array.isArray(base) && Array.isArray(patch) && typeof base[0] === "object") return [...base, ...patch];
  const ours = objectSchema.safeParse(base).data;
  const theirs = objectSchema.safeParse(patch).data;
  if (!ours || !theirs) return patch;
  const merged = Object.entries(theirs).map(([name, value]) => [name, merge(ours[name], value)]);
  return { ...ours, ...Object.fromEntries(merged) };
}

/** Drops the fields that say nothing, so that a printed manifest is one that a person would write. */
function withoutEmpty(value: unknown): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value.map(withoutEmpty) : undefined;
  if (typeof value !== "object" || value === null) return value;
  const fields = Object.entries(value)
    .map(([name, field]) => [name, withoutEmpty(field)])
    .filter(([, field]) => field !== undefined);
  return fields.length > 0 ? Object.fromEntries(fields) : undefined;
}

function refuseRelativePaths({ input, output }: JobSpec): void {
  const relative = [...input, output].find(({ path }) => !schemeOf(path) && !isAbsolute(path));
  if (!relative) return;
  const advice = "Give a URL, or the full path on a volume that --claim NAME:MOUNTPATH mounts.";
  throw refusal(`The path ${relative.path} is relative, and means nothing on a cluster. ${advice}`);
}
