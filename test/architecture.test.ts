import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { Folder } from "./harness/folder.ts";

function importsOf(folder) {
  const sources = new Folder(folder).files().filter((name) => !name.endsWith(".test.ts"));
  return sources.flatMap((name) => {
    const path = join(folder, name);
    const found = [...readFileSync(path, "utf8").matchAll(/(?:from |import\()"([^"]+)"/g)];
    return found.map(([, from]) => (from.startsWith(".") ? join(dirname(path), from) : from));
  });
}

const PROGRAMS = ["operator", "appmaster", "worker", "cli"];

it.each(["api", "storage", "operator", "appmaster", "worker"])("%s imports no other program", (folder) => {
  const others = PROGRAMS.filter((program) => program !== folder);
  expect(importsOf(folder).filter((from) => others.includes(from.split("/")[0]))).toEqual([]);
});

it.each(["api", "storage", "appmaster", "worker"])("%s knows nothing of Kubernetes", (folder) => {
  expect(importsOf(folder)).not.toContain("@kubernetes/client-node");
});

it.each(["appmaster/core", "operator/core", "operator/sharing"])("%s can do no I/O", (folder) => {
  const outside = importsOf(folder).filter(
    (from) => !/^(api|appmaster\/core|operator\/(core|sharing))\//.test(from),
  );
  expect(outside.filter((from) => !["zod", "node:util"].includes(from))).toEqual([]);
});

it("the AWS SDK is loaded only when a path needs it", () => {
  const dist = new Folder("dist");
  const holders = dist
    .names()
    .filter((name) => dist.text(name).includes("// node_modules/@aws-sdk/client-s3/"));
  expect(holders).toHaveLength(1);
  const importers = dist
    .names()
    .flatMap((name) => dist.text(name).match(RegExp(`.{7}"./${holders[0]}"`, "g")) ?? []);
  expect(importers).toEqual([`import("./${holders[0]}"`]);
});

it("the bundle holds none of the Kubernetes client's generated APIs", () => {
  const dist = new Folder("dist");
  const modules = dist.names().flatMap((name) => dist.text(name).match(/^\/\/ .*client-node.*/gm) ?? []);
  expect(modules).toContainEqual(expect.stringContaining("/watch.js"));
  expect(modules.filter((path) => path.includes("/apis/CoreV1Api"))).toEqual([]);
});
