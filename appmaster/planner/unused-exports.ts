/** Warnings of code that a job's modules hold under a name that nothing calls. */
import { meantBy } from "../../api/misnamed.ts";
import { MODULE_FUNCTIONS } from "../../api/names.ts";
import type { JobSpec } from "../../api/spec.ts";
import { JOBS_MODULE, type Modules } from "./code.ts";

const FORMATS = ["inputFormat", "outputFormat"];

export function unusedExports(spec: JobSpec, { config }: Modules): string[] {
  const stepNames = spec.steps?.map(({ name }) => name);
  return config.modules.flatMap(({ name, exports }, place) => {
    const isTheJobs = spec.module !== undefined && place === JOBS_MODULE;
    const subject = `${name} exports`;
    // Beside steps, the functions at the top may be those that the steps' objects name.
    if (isTheJobs && stepNames) {
      const others = exports.filter((each) => !stepNames.includes(each));
      return misnamedAmong(others, FORMATS, subject);
    }
    const usable = isTheJobs ? [...MODULE_FUNCTIONS, ...FORMATS] : MODULE_FUNCTIONS;
    return [...misnamedAmong(exports, usable, subject), ...unusedDefault(exports, subject)];
  });
}

/** `fields` are those of the step's object. */
export function unusedFields(step: string, fields: readonly string[], isPython = false): string[] {
  const subject = `The step ${step} has`;
  if (isPython) {
    const warnings = misnamedAmong(fields, MODULE_FUNCTIONS, subject);
    return warnings.map((warning) => warning.replace(/mapBatch\?$/, "map_batch?"));
  }
  const formats = fields
    .filter((field) => FORMATS.includes(field))
    .map((format) => `${subject} ${format}, which nothing calls. Export it from the job's module.`);
  return [...misnamedAmong(fields, MODULE_FUNCTIONS, subject), ...formats];
}

/** Beside the right name, a similar one is a helper. */
function misnamedAmong(names: readonly string[], usable: readonly string[], subject: string): string[] {
  return names.flatMap((name) => {
    const meant = meantBy(name);
    if (meant === undefined || !usable.includes(meant) || names.includes(meant)) return [];
    if (meant === "mapBatch" && names.includes("map")) return [];
    return [`${subject} ${name}, which the job does not call. Did you mean ${meant}?`];
  });
}

function unusedDefault(exports: readonly string[], subject: string): string[] {
  const missing = ["map", "reduce"].filter((name) => !exports.includes(name));
  if (!exports.includes("default") || missing.length === 0) return [];
  return [`${subject} a default, which the job does not call. Export ${missing.join(" or ")} by name.`];
}
