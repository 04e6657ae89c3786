/** Replaces `$(name)` with the values of `spec.vars`. */
import { JobError } from "./job-error.ts";
import { clip, KIB, LIMITS } from "./limits.ts";
import type { JobSpec } from "./spec.ts";

/** An escape, or else a reference with its name and, if it has one, its closing bracket. */
const REFERENCE = /\$\$\(|\$\(([^()]*)(\))?/g;
const ESCAPE_ADVICE = "For the characters themselves, write $$(.";

/** The result has no `vars`, so expanding it again changes nothing. */
export function expandVars({ vars, ...spec }: JobSpec): JobSpec {
  if (vars === undefined) return spec;
  const expander = new Expander(vars);
  const input = spec.input.map((entry, place) => expander.inPath(entry, `spec.input[${place}]`));
  const output = expander.inPath(spec.output, "spec.output");
  const files = spec.files?.map((file, place) => expander.inPath(file, `spec.files[${place}]`));
  const checkpoint = spec.checkpoint && expander.inPath(spec.checkpoint, "spec.checkpoint");
  const steps = spec.steps?.map((step, place) => expander.inParams(step, `spec.steps[${place}]`));
  return {
    ...expander.inParams(spec, "spec"),
    input,
    output,
    ...(files && { files }),
    ...(checkpoint && { checkpoint }),
    ...(steps && { steps }),
  };
}

class Expander {
  readonly #vars: ReadonlyMap<string, string>;
  #addedChars = 0;

  constructor(vars: Record<string, string>) {
    this.#vars = new Map(Object.entries(vars));
  }

  inPath<Holder extends { path?: string | undefined }>(holder: Holder, field: string): Holder {
    if (holder.path === undefined) return holder;
    return { ...holder, path: this.#inText(holder.path, `${field}.path`) };
  }

  inParams<Holder extends { params?: object | undefined }>(holder: Holder, field: string): Holder {
    if (holder.params === undefined) return holder;
    return { ...holder, params: this.#inValue(holder.params, `${field}.params`) };
  }

  #inValue(value: unknown, field: string): unknown {
    if (typeof value === "string") return this.#inText(value, field);
    if (Array.isArray(value)) return value.map((item, place) => this.#inValue(item, `${field}[${place}]`));
    if (typeof value !== "object" || value === null) return value;
    const entries = Object.entries(value).map(([name, item]) => [
      name,
      this.#inValue(item, `${field}.${name}`),
    ]);
    return Object.fromEntries(entries);
  }

  #inText(text: string, field: string): string {
    return text.replace(REFERENCE, (_, name: string | undefined, bracket: string | undefined) => {
      if (name === undefined) return "$(";
      if (bracket === undefined) throw refusal(field, `a $( is not closed. Write $(name). ${ESCAPE_ADVICE}`);
      return this.#valueOf(name, field);
    });
  }

  #valueOf(name: string, field: string): string {
    const value = this.#vars.get(name);
    if (value === undefined) {
      const known = clip([...this.#vars.keys()].join(", "), 200) || "nothing";
      const problem = `$(${clip(name, 100)}) is not in spec.vars, which has ${known}.`;
      throw refusal(field, `${problem} Add it there, or give it with --var. ${ESCAPE_ADVICE}`);
    }
    // Counted on the way, since a small spec could otherwise fill the operator's memory.
    this.#addedChars += value.length;
    if (this.#addedChars <= LIMITS.specBytes) return value;
    throw refusal(field, `the variables stand for more than ${LIMITS.specBytes / KIB} KiB. Use a side file.`);
  }
}

function refusal(field: string, problem: string): JobError {
  return new JobError("InvalidSpec", `${field}: ${problem}`);
}
