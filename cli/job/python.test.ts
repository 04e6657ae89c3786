import { expect, it } from "vitest";
import { splitBundle } from "../../platform/python-bundle.ts";
import { Folder } from "../../test/harness/folder.ts";
import { submissionOf } from "../cluster/submission.ts";
import { readManifest } from "./manifest.ts";
import { importsOf } from "./python-imports.ts";
import { readRequirements } from "./requirements.ts";

it.each([
  ["import a.b as c, d  # import e", ["a.b", "d"]],
  ["from a import (\r\n  b as c,  # )\r\n  d,\r\n)", ["a", "a.b", "a.d"]],
  ["try: import a; import \\\n b\nexcept ImportError: from é import*", ["a", "b", "é", "é.*"]],
  [
    "from . import a\nfrom ..b import c\nfrom ... import d\nfrom.e import f",
    ["p.q", "p.q.a", "p.b", "p.b.c", "p.q.e", "p.q.e.f"],
  ],
  ["'''\nimport a\n'''\nx = \"\\\"; import b\"\nimportant = 1\nimport c", ["c"]],
])("finds the imports of %j", (source, names) => {
  expect(importsOf(source, ["p", "q"]).map((name) => name.join("."))).toEqual(names);
});

it("submits a module with the neighbours that it reaches, its requirements and its variables replaced", async () => {
  const folder = Folder.temporary({
    "job.py": 'import os, job, shipped, mapreduce_operator\nfrom pkg import *\n# from "./x"',
    "pkg/__init__.py": '__all__ = ["a"]',
    "pkg/a.py": "from .deep import b",
    "pkg/deep/b.py": "from .. import a\nimport top",
    "pkg/unused.py": "",
    "pkg.py": "",
    "top.py": "",
    "shipped.py": "",
    "mapreduce_operator/__init__.py": "",
    "needs.txt": "numpy",
  });
  const flags = {
    input: ["/in"],
    output: "/out/$(day)",
    var: ["day=2"],
    requirements: folder.at("needs.txt"),
  };
  const { job } = await readManifest(folder.at("job.py"), flags);
  const given = { ...job.spec, files: [{ path: "shipped.py" }] };
  const { spec, configMap } = await submissionOf("job", given, {
    code: folder.path,
    input: () => folder.path,
  });
  const { neighbours } = splitBundle(String(Buffer.from(configMap.binaryData["job.py"], "base64")));
  expect(neighbours.map(([path]) => path)).toEqual([
    "pkg/__init__.py",
    "pkg/a.py",
    "pkg/deep/b.py",
    "top.py",
  ]);
  expect(spec.module).toMatchObject({ language: "python", requirements: ["numpy"] });
  expect([spec.output.path, spec.vars]).toEqual(["/out/2", undefined]);
});

it("reads requirements as pip does", async () => {
  const folder = Folder.temporary({
    "all.txt":
      "\ufeff# note \\\r\na==1 \\\r\n  --hash=sha256:1 # why\r\n\r\n-r more/frozen.txt\r\nc @ file:///c#egg=c",
    "more/frozen.txt": Buffer.from("\ufeffb==2\r\n--requirement=last.txt\r\n", "utf16le"),
    "more/last.txt": Buffer.from("\ufeffz", "utf16le").swap16(),
    "loop.txt": "-r loop.txt",
  });
  expect(await readRequirements(folder.at("all.txt"))).toEqual([
    "a==1   --hash=sha256:1",
    "b==2",
    "z",
    "c @ file:///c#egg=c",
  ]);
  await expect(readRequirements(folder.at("loop.txt"))).rejects.toThrow("includes itself");
  await expect(readRequirements(folder.at("absent"))).rejects.toThrow(/absent cannot be read/);
});
