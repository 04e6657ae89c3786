import type { JobSpec } from "../../api/spec.ts";

const POD_SETTINGS = ["image", "resources", "podTemplate"];
/** Nobody could resume a job here. The command itself is the job's lifetime, and puts the jobs of a file in order. */
const CLUSTER_SETTINGS = ["suspend", "ttlSecondsAfterFinished", "after"];

/** On one machine all pods are alike. Without the settings that tell them apart, the AppMaster sees that too. */
export function localSpec(spec: JobSpec): JobSpec {
  const job = without(withoutPodSettings(spec), CLUSTER_SETTINGS);
  return { ...job, steps: spec.steps?.map(withoutPodSettings) };
}

function withoutPodSettings<Level extends { map?: object; reduce?: object }>(level: Level): Level {
  return {
    ...without(level, POD_SETTINGS),
    map: level.map && without(level.map, POD_SETTINGS),
    reduce: level.reduce && without(level.reduce, POD_SETTINGS),
  };
}

/** All of these fields are optional, so the type stays. */
function without<Fields extends object>(fields: Fields, names: readonly string[]): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => !names.includes(name))) as Fields;
}
