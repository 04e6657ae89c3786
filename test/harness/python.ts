import { runJob, succeed } from "./command.ts";

/** Takes the indentation of a template off, which to Python is syntax. */
export function dedent(source: string): string {
  const [, indent = ""] = /^\n( *)/.exec(source) ?? [];
  return source.replaceAll(`\n${indent}`, "\n").slice(1);
}

const withModule = (source, { module, ...spec }, { files, ...options }) => [
  { ...spec, module: { path: "job.py", ...module } },
  { ...options, files: { "job.py": dedent(source), ...files } },
];

/** A job whose module is `job.py`. */
export function runPython(source: string, spec = {}, options = {}) {
  return runJob(...withModule(source, spec, options));
}

export function succeedInPython(source: string, spec = {}, options = {}) {
  return succeed(...withModule(source, spec, options));
}
