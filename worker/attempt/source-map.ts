/** A bundled module ends in a source map, through which errors name the user's own file and line. */

import { SourceMap, type SourceMapPayload } from "node:module";
import type { CompiledModule } from "../../platform/protocol/config.ts";

const MARK = "//# sourceMappingURL=data:application/json;base64,";

export interface SourcePlace {
  file: string;
  line: number;
  /** The line itself, if the map has it. */
  text: string | undefined;
}

/** Lines and columns count from 1, as in a stack trace. */
export type Locator = (line: number, column: number) => SourcePlace | undefined;

export function isPackageFile(file: string): boolean {
  return file.includes("node_modules/");
}

/** One for each of a job's modules. */
export function locatorsOf(modules: readonly CompiledModule[]): Locator[] {
  return modules.map((module) => locatorOf(module.code) ?? inOneFile(module));
}

function inOneFile({ name, source, code }: CompiledModule): Locator {
  const lines = (source ?? code).split(/\r\n|[\r\n]/);
  return (line) => ({ file: name, line, text: lines[line - 1] });
}

/** Undefined for code without a map, or with one that cannot be read. */
export function locatorOf(code: string): Locator | undefined {
  const at = code.lastIndexOf(`\n${MARK}`);
  if (at < 0) return undefined;
  try {
    const payload: SourceMapPayload = JSON.parse(
      String(Buffer.from(code.slice(at + 1 + MARK.length), "base64")),
    );
    const map = new SourceMap(payload);
    return (line, column) => {
      const entry = map.findEntry(line - 1, column - 1);
      if (!("originalSource" in entry) || entry.originalSource === undefined) return undefined;
      const source = payload.sourcesContent?.[payload.sources.indexOf(entry.originalSource)];
      const text = source?.split(/\r\n|[\r\n]/)[entry.originalLine];
      return { file: entry.originalSource, line: entry.originalLine + 1, text };
    };
  } catch {
    return undefined;
  }
}
