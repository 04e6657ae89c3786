/** The AppMaster has no Python, so it only passes such a module on. */
import { JobError } from "../../api/job-error.ts";
import type { ModuleSpec } from "../../api/spec/code.ts";
import type { CompiledModule } from "../../platform/protocol/config.ts";
import { splitBundle } from "../../platform/python-bundle.ts";
import type { ModuleSource } from "./module-source.ts";

/** No line of JavaScript looks like this, unless it is inside a string or a comment. */
const PYTHON_FUNCTION = /^[ \t]*(?:async )?def (?:map|map_batch|reduce|combine)\(.*:\s*$/m;

export function pythonModule(
  { name, text: bundle }: ModuleSource,
  { requirements = [] }: ModuleSpec,
): CompiledModule {
  try {
    const { text, neighbours } = splitBundle(bundle);
    return { name, code: text, exports: [], python: { requirements, neighbours } };
  } catch {
    const message = `The comment at the end of ${name}, which holds its neighbours, is damaged. Send the module again.`;
    throw new JobError("InvalidModule", message);
  }
}

export function refusePythonInDisguise(
  { name, text }: ModuleSource,
  { requirements, language }: ModuleSpec,
): void {
  const advice = "If it is Python, set module.language to python.";
  if (requirements?.length)
    throw new JobError(
      "InvalidSpec",
      `${name} is JavaScript, and module.requirements is for Python. ${advice}`,
    );
  if (language === undefined && PYTHON_FUNCTION.test(text) && !/\bexport\b/.test(text))
    throw new JobError("InvalidModule", `${name} is taken for JavaScript, but looks like Python. ${advice}`);
}
