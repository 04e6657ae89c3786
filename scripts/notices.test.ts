import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";

const read = (name: string) => readFileSync(`dist/${name}`, "utf8");

it("every package that the bundler names in dist/ is in the bill of materials and the notices", () => {
  const code = readdirSync("dist")
    .filter((name) => /\.m?js$/.test(name))
    .map(read)
    .join("\n");
  const bundled = new Set(
    [...code.matchAll(/^\/\/ .*node_modules\/((?:@[^/]+\/)?[^/\s]+)\//gm)].map(([, name]) => name),
  );
  const { components } = JSON.parse(read("sbom.cdx.json"));
  expect([...bundled]).toEqual(expect.arrayContaining(["zod", "@azure/identity"]));
  expect([...bundled].filter((name) => !components.some((each) => each.name === name))).toEqual([]);
  const notices = read("THIRD-PARTY-NOTICES.txt");
  expect(components.filter(({ name, version }) => !notices.includes(`==== ${name} ${version} `))).toEqual([]);
  expect(notices).toContain(readFileSync("node_modules/zod/LICENSE", "utf8").trim());
  expect(read("LICENSE")).toBe(readFileSync("LICENSE", "utf8"));
});
