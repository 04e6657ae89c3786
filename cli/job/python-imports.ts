/** Finds the imports of Python source without Python, which the machine that submits a job need not have. */

const STRING_OR_COMMENT =
  /#.*|"""(?:\\[\s\S]|[^\\])*?"""|'''(?:\\[\s\S]|[^\\])*?'''|"(?:\\[\s\S]|[^\\"\n])*"|'(?:\\[\s\S]|[^\\'\n])*'/g;
/** A statement starts a line, or follows a semicolon or a colon, as in `try: import fast`. */
const IMPORT =
  /(?:^|[;:])[ \t]*(?:from(?=[ \t.])([\p{L}\p{N}_. \t]+?)(?<=[ \t.]))?import\b[ \t]*(\([^)]*\)|[^;\n]*)/gmu;
const DOTTED_NAME = /^[\p{L}\p{N}_]+(?:\.[\p{L}\p{N}_]+)*$/u;

/**
 * The modules that the source may import, each as the parts of its full name. `ownPackage` is where relative imports
 * start. In `from a import b`, only the files can tell whether `b` is a module, so both `a` and `a.b` are listed.
 */
export function importsOf(source: string, ownPackage: readonly string[]): string[][] {
  const code = source.replace(/\r\n?/g, "\n").replace(STRING_OR_COMMENT, "").replaceAll("\\\n", " ");
  return [...code.matchAll(IMPORT)].flatMap(([, from, list = ""]) => {
    const names = namesIn(list);
    if (from === undefined) return names;
    const base = absoluteNameOf(from.replace(/\s/g, ""), ownPackage);
    return base ? [base, ...names.map((name) => [...base, ...name])] : [];
  });
}

/** A star stays, since it imports the modules that a package lists in `__all__`. */
function namesIn(list: string): string[][] {
  return list
    .replace(/[()]/g, "")
    .split(",")
    .map((item) => item.trim().replace(/\s[\s\S]*/, ""))
    .filter((name) => name === "*" || DOTTED_NAME.test(name))
    .map((name) => name.split("."));
}

/** Undefined if it climbs out of the outermost package, which Python refuses too. */
function absoluteNameOf(name: string, ownPackage: readonly string[]): string[] | undefined {
  const rest = name.replace(/^\.+/, "");
  const dots = name.length - rest.length;
  const parts = rest.split(".").filter((part) => part !== "");
  if (dots === 0) return parts;
  if (dots > ownPackage.length) return undefined;
  return [...ownPackage.slice(0, ownPackage.length - dots + 1), ...parts];
}

/** The names in a package's `__all__`, where that is written out. */
export function publicNamesOf(source: string): string[] {
  const list = /^__all__\b[^=\n]*=\s*[[(]([^\])]*)/m.exec(source)?.[1] ?? "";
  return [...list.matchAll(/["']([\p{L}\p{N}_]+)["']/gu)].flatMap(([, name]) => name ?? []);
}
