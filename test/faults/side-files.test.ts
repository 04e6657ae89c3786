import { randomBytes } from "node:crypto";
import { symlinkSync, truncateSync } from "node:fs";
import { crc32 } from "node:zlib";
import { describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { LIMITS, MIB } from "../../api/limits.ts";
import { tgzOf, zipOf } from "../harness/archives.ts";
import { manifestOf, mapreduce, runJob, succeed } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";

const input = { "in/a.txt": "one\n" };
const IMPORTS = `
  import { execFileSync } from "node:child_process";
  import * as fs from "node:fs";
  import { crc32 } from "node:zlib";
  const text = (path) => fs.readFileSync(path, "utf8");`;

describe.concurrent("side files", () => {
  it("reach maps and reducers: files, folders and archives", async () => {
    const large = randomBytes(9 * MIB);
    const files = {
      ...input,
      "side/run.sh": "#!/bin/sh\necho ran",
      "side/large": large,
      "side/empty": "",
      "lib/pkg/__init__.py": "init",
      "lib/large": large,
      "env.tgz": await tgzOf([
        { name: "bin/tool", mode: 0o755, content: "#!/bin/sh\necho tool" },
        { name: "bin/alias", type: "symlink", linkname: "tool" },
      ]),
      "words.jar": zipOf([{ name: "lists/stop.txt", content: "the" }]),
    };
    const module = `${IMPORTS}
      export const setup = (ctx) => ctx.emit(ctx.role, [
        fs.readdirSync(".").sort().join(" "), execFileSync("./run.sh") + execFileSync("env/bin/alias"),
        text("lib/pkg/__init__.py"), text("words.jar/lists/stop.txt"), text("empty"),
        crc32(fs.readFileSync("big")), crc32(fs.readFileSync("lib/large")),
      ]);
      export const map = () => {};`;
    const side = [
      { path: "side/run.sh" },
      { path: "side/large", name: "big" },
      { path: "side/empty" },
      { path: "lib/" },
      { path: "env.tgz", name: "env", archive: true },
      { path: "words.jar", archive: true },
    ];
    const job = await succeed({ module, files: side }, { files });
    const names = "big empty env lib run.sh words.jar";
    const seen = JSON.stringify([names, "ran\ntool\n", "init", "the", "", crc32(large), crc32(large)]);
    expect(job.out.lines().sort()).toEqual([`map\t${seen}`, `reduce\t${seen}`]);
    expect([job.out.has("_temporary"), job.scratch.names()]).toEqual([false, []]);
  });

  it("are fetched once by a worker, outlive a killed attempt, and stay as they were at planning", async () => {
    const folder = Folder.temporary({ "in/a.txt": "1\n2\n3\n", "words.txt": "planned" });
    const module = `${IMPORTS}
      export function map(line, ctx) {
        fs.writeFileSync(ctx.params.original, "edited");
        console.log("copy", fs.statSync("words.txt", { bigint: true }).mtimeNs);
        if (line === "2" && !fs.existsSync(ctx.params.mark)) {
          fs.writeFileSync(ctx.params.mark, "");
          process.kill(process.pid, "SIGKILL");
        }
        ctx.emit(line, text("words.txt"));
      }`;
    const params = { original: folder.at("words.txt"), mark: folder.at("killed") };
    const spec = { module, params, files: [{ path: "words.txt" }], map: { splitSize: 2 } };
    const job = await succeed(spec, { folder, args: ["--workers", "1"] });
    expect(job.out.lines()).toEqual(["1\tplanned", "2\tplanned", "3\tplanned"]);
    const distinct = (pattern) => new Set(job.stderr.match(pattern)).size;
    expect([distinct(/\S+ copy/g), distinct(/copy \d+/g)]).toEqual([3, 1]);
  });

  it("come from a ConfigMap in the same file", async () => {
    const binaryData = { "b.bin": Buffer.from("bytes").toString("base64") };
    const configMap = {
      kind: "ConfigMap",
      metadata: { name: "side" },
      data: { "a.txt": "text" },
      binaryData,
    };
    const job = manifestOf({
      input: [{ path: "in" }],
      output: { path: "out" },
      module: { inline: `${IMPORTS} export const map = (_, ctx) => ctx.emit(text("a.txt"), text("b"));` },
      files: [
        { configMap: { name: "side", key: "a.txt" } },
        { configMap: { name: "side", key: "b.bin" }, name: "b" },
      ],
    });
    const folder = Folder.temporary({ ...input, "job.yaml": `${stringify(configMap)}---\n${job}` });
    const { scratch } = await mapreduce(["run", folder.at("job.yaml"), "--workers", "1"]);
    expect([folder.sub("out").lines(), scratch.names()]).toEqual([["text\tbytes"], []]);
  });

  it.each([
    [[{ path: "in" }, { path: "gone.txt" }], /spec\.files\[1\]\.path: there is no file or folder \/.*gone/],
    [[{ path: "in/a.txt", name: "../a" }], /"\.\.\/a" cannot be a name/],
    [[{ path: "in/a.txt" }, { path: "in", name: "a.txt" }], /files\[0\] and spec.files\[1\] are both named/],
    [[{ path: "huge" }], /huge is larger than 4 GiB/],
    [[{ path: "loop" }], /loop\/self is a link to a folder that holds it/],
    [[{ configMap: { name: "absent" } }], /the manifest has no such file in "absent"/],
    [[{ path: "in/a.txt", archive: true }], /The archive \/.*a\.txt is damaged/],
  ])("%j is refused before any code runs, and leaves no result", async (files, message) => {
    const folder = Folder.temporary({ ...input, huge: "", "loop/file": "" });
    truncateSync(folder.at("huge"), LIMITS.sideFileBytes + 1);
    symlinkSync(".", folder.at("loop/self"));
    const module = 'console.log("a task ran"); export const map = () => {};';
    const job = await runJob({ module, files }, { folder, args: ["--workers", "1"] });
    expect(job.stderr).toMatch(message);
    expect(job.stderr).not.toContain("a task ran");
    // An archive is opened by an attempt, of which the job keeps a report.
    const left = files[0].archive ? ["_history"] : undefined;
    expect([job.code, folder.has("out") ? job.out.names() : undefined, job.scratch.names()]).toEqual([
      1,
      left,
      [],
    ]);
  });
});
