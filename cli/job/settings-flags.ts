/** What `--var`, `--param`, `--overwrite` and `--requirements` make of a spec. */
import { JobError } from "../../api/job-error.ts";
import { isPython } from "../../api/spec/code.ts";
import type { JobSpec } from "../../api/spec.ts";

export interface SettingsFlags {
  var?: readonly string[] | undefined;
  param?: readonly string[] | undefined;
  overwrite?: boolean | undefined;
}

export function withSettingsFlags(spec: JobSpec, flags: SettingsFlags): JobSpec {
  const result = { ...spec };
  if (flags.var) result.vars = { ...spec.vars, ...Object.fromEntries(pairsOf("--var", flags.var)) };
  if (flags.param) {
    const pairs = pairsOf("--param", flags.param).map(([name, text]) => [name, jsonOrText(text)]);
    result.params = { ...spec.params, ...Object.fromEntries(pairs) };
  }
  if (flags.overwrite) result.output = { ...spec.output, overwrite: true };
  return result;
}

/** Such a flag is most likely mistyped, and the job would run with the manifest's value in silence. */
export function idleFlagWarnings(spec: JobSpec, flags: SettingsFlags): string[] {
  const text = JSON.stringify(spec);
  const unused = pairsOf("--var", flags.var ?? [])
    .filter(([name]) => !text.includes(`$(${name})`))
    .map(
      ([name]) => `--var ${name} changes nothing, since the job has no $(${name}). Code sees only --param.`,
    );
  const hidden = pairsOf("--param", flags.param ?? []).flatMap(([name]) =>
    (spec.steps ?? [])
      .filter(({ params = {} }) => Object.hasOwn(params, name))
      .map(
        (step) =>
          `--param ${name} does not reach the step ${step.name}, which has its own. Use a variable there.`,
      ),
  );
  return [...unused, ...hidden];
}

export function withRequirements(spec: JobSpec, requirements: string[]): JobSpec {
  if (spec.module && isPython(spec.module)) return { ...spec, module: { ...spec.module, requirements } };
  const advice = "Name a .py file, or set module.language to python. A step's own module lists its own.";
  throw new JobError("InvalidSpec", `--requirements needs a job whose module is Python. ${advice}`);
}

function pairsOf(flag: string, texts: readonly string[]): [name: string, value: string][] {
  return texts.map((text) => {
    const at = text.indexOf("=");
    if (at < 1) throw new JobError("InvalidSpec", `${flag} ${text}: write NAME=VALUE, as in day=2026-03-02.`);
    return [text.slice(0, at), text.slice(at + 1)];
  });
}

function jsonOrText(text: string): unknown {
  let rounded: number | undefined;
  try {
    const value: unknown = JSON.parse(text, (_, each: unknown) => {
      if (typeof each === "number" && Math.abs(each) > Number.MAX_SAFE_INTEGER) rounded = each;
      return each;
    });
    // A number with an exponent is meant as a double.
    if (rounded === undefined || !/\d{16}/.test(text)) return value;
  } catch {
    return text;
  }
  const advice = `Give it as a string, as in --param 'id="12345678901234567890"'.`;
  throw new JobError("InvalidSpec", `--param: ${text} has a whole number that would be rounded. ${advice}`);
}
