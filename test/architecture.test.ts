import { expect, it } from "vitest";
import { Folder } from "./harness/folder.ts";
import { cyclesAmong, importsIn } from "./harness/import-graph.ts";

const PROGRAMS = ["operator", "appmaster", "worker"];
/** What each folder may import, besides itself. */
const ROOMS = {
  api: [],
  platform: ["api"],
  storage: ["api", "platform"],
  operator: ["api", "platform", "storage"],
  appmaster: ["api", "platform", "storage"],
  worker: ["api", "platform", "storage"],
  ui: ["api", "platform"],
  sdk: ["api", "platform", "worker"],
  cli: ["api", "platform", "storage", "ui", ...PROGRAMS],
  programs: ["api", "platform", "storage", "cli", ...PROGRAMS],
};

const bundlesIn = (dist) => dist.names().filter((name) => name.endsWith(".mjs"));
const importsOf = (folder) => importsIn(folder).map(([, imported]) => imported);

it.each(Object.entries(ROOMS))("%s imports only %j", (folder, allowed) => {
  const forbidden = Object.keys(ROOMS).filter((other) => other !== folder && !allowed.includes(other));
  expect(importsOf(folder).filter((from) => forbidden.includes(from.split("/")[0]))).toEqual([]);
});

it("imports run one way, between files and between folders", () => {
  expect(cyclesAmong(importsIn(...Object.keys(ROOMS)))).toEqual([]);
});

it.each([
  ["files", ["a/x.ts", "a/y.ts"], ["a/y.ts", "a/x.ts"]],
  ["folders", ["a/b/x.ts", "a/c/x.ts"], ["a/c/y.ts", "a/b/y.ts"]],
])("that check finds a cycle of %s", (_, there, back) => {
  expect(cyclesAmong([there])).toEqual([]);
  expect(cyclesAmong([there, back])).toEqual([[there.join(" → "), back.join(" → ")]]);
});

it.each(["api", "storage", "appmaster", "worker"])("%s knows nothing of Kubernetes", (folder) => {
  expect(importsOf(folder).filter((from) => /^(@kubernetes|platform\/kube)\//.test(from))).toEqual([]);
});

it.each(["appmaster/core", "operator/core", "operator/sharing"])("%s can do no I/O", (folder) => {
  const pure = /^(api|appmaster\/core|operator\/(core|sharing)|platform\/protocol)\//;
  const purePlatform =
    /^platform\/(assert|control\/mailbox|counter-packer|digest|report\/analysis|retry|storage-wait|pod-names|pools|task-names)\.ts$/;
  const outside = importsOf(folder).filter((from) => !pure.test(from) && !purePlatform.test(from));
  expect(outside.filter((from) => !["zod", "node:util"].includes(from))).toEqual([]);
});

it("the controller reaches nothing of Kubernetes, processes or the network", () => {
  const imports = importsIn("operator", "platform");
  const reached = new Set(["operator/controller.ts", "platform/control/service.ts"]);
  for (const file of reached) for (const [from, to] of imports) if (from === file) reached.add(to);
  const outside = [...reached].filter(
    (name) => !name.endsWith(".ts") || /\/(kube|local|transport)\//.test(name),
  );
  expect(outside.sort()).toEqual(["node:crypto", "node:util", "zod"]);
});

it("the AWS SDK is loaded only when a path needs it", () => {
  const dist = new Folder("dist");
  const holders = bundlesIn(dist).filter((name) =>
    dist.text(name).includes("// node_modules/@aws-sdk/client-s3/"),
  );
  expect(holders).toHaveLength(1);
  const importers = bundlesIn(dist).flatMap(
    (name) => dist.text(name).match(RegExp(`.{7}"./${holders[0]}"`, "g")) ?? [],
  );
  expect([...new Set(importers)]).toEqual([`import("./${holders[0]}"`]);
});

it.each([
  ["mapreduce", /./],
  ["child", /^(zod|express|pino|hyparquet.*|file-type|hash-wasm|yauzl|tar-stream|@aws-sdk)$/],
  ["worker", /^(hyparquet.*|sucrase|@aws-sdk|@kubernetes)$/],
  ["appmaster", /^(hyparquet.*|sucrase|@aws-sdk|@kubernetes)$/],
  ["command", /^(zod|express|prom-client|@aws-sdk|@kubernetes)$/],
])("the program %s starts without the packages %s", (program, unwanted) => {
  const dist = new Folder("dist");
  const packages = [];
  const loaded = new Set([`${program}.mjs`]);
  for (const file of loaded) {
    const text = dist.text(file);
    for (const [, name] of text.matchAll(/(?:from|^import) "\.\/(.+\.mjs)";$/gm)) loaded.add(name);
    for (const [, name] of text.matchAll(/^\/\/ .*node_modules\/([^/]+)/gm)) packages.push(name);
  }
  expect(packages.filter((name) => unwanted.test(name))).toEqual([]);
});

it("the bundle holds none of the Kubernetes client's generated APIs", () => {
  const dist = new Folder("dist");
  const modules = bundlesIn(dist).flatMap((name) => dist.text(name).match(/^\/\/ .*client-node.*/gm) ?? []);
  expect(modules).toContainEqual(expect.stringContaining("/watch.js"));
  expect(modules.filter((path) => path.includes("/apis/CoreV1Api"))).toEqual([]);
});
