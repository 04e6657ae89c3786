import { isBuiltin } from "node:module";

const TYPE_IMPORT = /\b(?:import|export)\s+type\s[^;"'=]*?\bfrom\s*["'][^"']*["']/g;
const SPECIFIER = /\b(?:from|import|import\s*\(|require\s*\()\s*["']([^"'\n]+)["']/g;

/** Without a parser, so that it costs nothing. A match in a comment or a string only costs a bundling. */
export function hasImports(source: string): boolean {
  const found = [...source.replace(TYPE_IMPORT, "").matchAll(SPECIFIER)];
  return found.some(([, specifier = ""]) => !isBuiltin(specifier));
}
