/** What can be known to be wrong with a job before any pod of it is made. */

import { posix } from "node:path";
import { messageOf } from "../../api/job-error.ts";
import { checkpointPlaceOf } from "../../api/spec/checkpoint.ts";
import type { Source } from "../../api/spec/dataflow.ts";
import { type JobSpec, specSchema } from "../../api/spec.ts";
import { modulesOf, stepsOf } from "../../api/steps.ts";
import { validate } from "../../api/validation.ts";
import { expandVars } from "../../api/vars.ts";
import { poolsOf } from "../../platform/pools.ts";
import { schemeOf } from "../../storage/storage.ts";
import { usedPools } from "../core/first-workers.ts";
import type { PodPool } from "../core/model.ts";
import { APPMASTER_POOL } from "../core/pod-pools.ts";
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
    const spec = expandVars(validate(specSchema, given, ["spec"]));
    const templateFor = (pool: PodPool): Template => templateOf(spec, pool, chartTemplate);
    // A template that does not merge is a mistake, even in a pool that gets no task.
    for (const { map, reduce } of poolsOf(spec)) [map, reduce].forEach(templateFor);
    const checkpoint = checkpointPlaceOf(spec);
    const allPools = [APPMASTER_POOL, ...usedPools(spec)];
    const problems = [
      relativePath(spec),
      ...inputReaders(spec).map(({ pool, input }) => copiedInput(input, templateFor(pool))),
      ...outputUsers(spec).map((pool) => writingProblem("output", spec.output.path, templateFor(pool))),
      ...allPools.map(
        (pool) => checkpoint && writingProblem("checkpoint", checkpoint.path, templateFor(pool)),
      ),
    ];
    return problems.find((problem) => problem !== undefined);
  } catch (error) {
    return messageOf(error);
  }
}

/** The pools that read inputs, each with those that it reads. Reducers too may read what is broadcast. */
function inputReaders(spec: JobSpec): { pool: PodPool; input: JobSpec["input"] }[] {
  const inputsAmong = (sources: readonly Source[]): JobSpec["input"] => {
    const places = new Set(sources.filter(({ kind }) => kind === "input").map(({ index }) => index));
    return spec.input.filter((_, index) => places.has(index));
  };
  return stepsOf(spec).flatMap(({ index, from, broadcast, reduce }) => [
    { pool: { role: "map", step: index }, input: inputsAmong([...from, ...broadcast]) },
    { pool: { role: "reduce", step: index }, input: reduce.tasks === 0 ? [] : inputsAmong(broadcast) },
  ]);
}

/** Every worker fetches its side files from the output's staging, and copies the results of steps to it. */
function outputUsers(spec: JobSpec): PodPool[] {
  const pools = usedPools(spec);
  const isStagingShared = Boolean(spec.steps ?? spec.files?.length);
  return [APPMASTER_POOL, ...(isStagingShared ? pools : pools.slice(-1))];
}

function relativePath(spec: JobSpec): string | undefined {
  const { input, output, checkpoint, files = [] } = spec;
  const paths = [...input, output, checkpoint, ...modulesOf(spec), ...files].map((place) => place?.path);
  const relative = paths.find((path) => path !== undefined && !schemeOf(path) && !posix.isAbsolute(path));
  return relative && `The path ${relative} is relative. On a cluster, give the full path below a mountPath.`;
}

/** Each pod's copy has a time of its own, which would look like an input that changed. */
function copiedInput(input: JobSpec["input"], template: Template): string | undefined {
  const isCopied = (path: string): boolean =>
    mountOf(path, template)?.sources.some(([type]) => COPIED.includes(type)) === true;
  const copied = input.find(({ path }) => !schemeOf(path) && isCopied(path));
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

function writingProblem(what: "output" | "checkpoint", path: string, template: Template): string | undefined {
  if (schemeOf(path)) return undefined;
  const mount = mountOf(path, template);
  if (!mount) return `The ${what} ${path} is not on a volume, and would vanish with its pod. ${USE_A_CLAIM}`;

  const { sources } = mount;
  const onVolume = `The ${what} ${path} is on the volume ${mount.name}`;
  if (sources.some(([type]) => VANISHING.includes(type)))
    return `${onVolume}, which would vanish with its pod. ${USE_A_CLAIM}`;
  const isReadOnly = sources.some(
    ([type, source]) => NEVER_WRITABLE.includes(type) || Object(source).readOnly,
  );
  return mount.readOnly || isReadOnly
    ? `${onVolume}, which is read-only. Choose one that can be written.`
    : undefined;
}
