/**
 * express brings tables of every media type and every legacy character set, which each process would read at its
 * start. Our servers take JSON, which is Unicode, and serve a few kinds of file.
 */
import { readFile } from "node:fs/promises";
import type { Plugin } from "esbuild";

const SERVED = ["bin", "css", "html", "js", "json", "svg", "txt"];

export const leanTables: Plugin = {
  name: "lean-tables",
  setup(build) {
    build.onLoad({ filter: /iconv-lite.encodings.[sd]bcs-[\w-]+\.js$/ }, () => ({
      contents: "module.exports = {};",
    }));
    build.onLoad({ filter: /mime-db.db\.json$/ }, async ({ path }) => {
      const types: Record<string, { extensions?: string[] }> = JSON.parse(await readFile(path, "utf8"));
      const kept = Object.entries(types).filter(([, { extensions }]) =>
        extensions?.some((each) => SERVED.includes(each)),
      );
      return { contents: JSON.stringify(Object.fromEntries(kept)), loader: "json" };
    });
  },
};
