/** What can be known to be wrong with a job before any pod of it is made. */
import { posix } from "node:path";
import { messageOf } from "../../api/job-error.ts";
import type { PodRole } from "../../api/names.ts";
import { type JobSpec, specSchema } from "../../api/spec.ts";
import { validate } from "../../api/validation.ts";
import { schemeOf } from "../../storage/storage.ts";
import { mainOf, type Template, templateOf } from "./template.ts";

const VANISHING = ["emptyDir", "ephemeral"];
const COPIED = ["configMap", "secret", "downwardAPI", "projected"];
const NEVER_WRITABLE = [...COPIED, "image"];
const USE_A_CLAIM = "Put it on a ReadWriteMany claim, with volumes and volumeMounts.";

interface Mount {
  name: string;
  readOnly?: boolean | undefined;
  sources: [type: string, source: unknown][];
}

export function problemWith(given: unknown, chartTemplate: object): string | undefined {
  try {
    const spec = validate(specSchema, given, ["spec"]);
    const templates = (role: PodRole): Template => templateOf(spec, role, chartTemplate);
    const [appMaster, map, reduce] = [templates("appmaster"), templates("map"), templates("reduce")];
    const lastStage = spec.reduce?.tasks === 0 ? map : reduce;
    // Every worker fetches its side files from the output's staging.
    const users = [appMaster, lastStage, ...(spec.files?.length ? [map] : [])];
    return (
      relativePath(spec) ??
      copiedInput(spec, map) ??
      users.map((template) => outputProblem(spec, template)).find(Boolean)
    );
  } catch (error) {
    return messageOf(error);
  }
}

function relativePath({ input, output, module, files = [] }: JobSpec): string | undefined {
  const paths = [...input, output, module, ...files].map((place) => place?.path);
  const relative = paths.find((path) => path !== undefined && !schemeOf(path) && !posix.isAbsolute(path));
  return relative && `The path ${relative} is relative. On a cluster, give the full path below a mountPath.`;
}

/** Each pod's copy has a time of its own, which would look like an input that changed. */
function copiedInput({ input }: JobSpec, template: Template): string | undefined {
  const copied = input.find(
    ({ path }) => !schemeOf(path) && mountOf(path, template)?.sources.some(([type]) => COPIED.includes(type)),
  );
  return (
    copied && `The input ${copied.path} is on a volume of which each pod has its own copy. ${USE_A_CLAIM}`
  );
}

function mountOf(path: string, template: Template): Mount | undefined {
  const [mount] = (mainOf(template).volumeMounts ?? [])
    .filter(({ mountPath }) => !/^\.\.(\/|$)/.test(posix.relative(mountPath, path)))
    .sort((a, b) => b.mountPath.length - a.mountPath.length);
  const volume = template.spec.volumes?.find(({ name }) => name === mount?.name) ?? {};
  return mount && { ...mount, sources: Object.entries(volume) };
}

function outputProblem({ output }: JobSpec, template: Template): string | undefined {
  if (schemeOf(output.path)) return undefined;
  const mount = mountOf(output.path, template);
  if (!mount)
    return `The output ${output.path} is not on a volume, and would vanish with its pod. ${USE_A_CLAIM}`;

  const { sources } = mount;
  const onVolume = `The output ${output.path} is on the volume ${mount.name}`;
  if (sources.some(([type]) => VANISHING.includes(type)))
    return `${onVolume}, which would vanish with its pod. ${USE_A_CLAIM}`;
  const isReadOnly = sources.some(
    ([type, source]) => NEVER_WRITABLE.includes(type) || Object(source).readOnly,
  );
  return mount.readOnly || isReadOnly
    ? `${onVolume}, which is read-only. Choose one that can be written.`
    : undefined;
}
