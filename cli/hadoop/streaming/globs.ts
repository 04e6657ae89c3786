/** Hadoop's globs, which differ a little from ours. */

/** In Hadoop, two stars are one, and braces without a comma only group. */
export function ownGlob(glob: string): string {
  const tokens = glob.match(/\\.|\[[^\]]*\]|\*+|./gs) ?? [];
  const groups: { at: number; hasComma: boolean }[] = [];
  const result = tokens.map((token) => (token.startsWith("*") ? "*" : token));
  for (const [at, token] of tokens.entries()) {
    if (token === "{") groups.push({ at, hasComma: false });
    const group = token === "}" ? groups.pop() : groups.at(-1);
    if (group && token === ",") group.hasComma = true;
    if (group && token === "}" && !group.hasComma) [result[group.at], result[at]] = ["", ""];
  }
  return result.join("");
}

/** Cuts a list of globs at the commas that are outside braces. */
export function splitPatterns(list: string): string[] {
  const patterns = [""];
  let depth = 0;
  for (const char of list) {
    if (char === "{") depth++;
    if (char === "}") depth = Math.max(depth - 1, 0);
    if (char === "," && depth === 0) patterns.push("");
    else patterns[patterns.length - 1] += char;
  }
  return patterns;
}
