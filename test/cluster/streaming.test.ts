import { createHash, randomBytes } from "node:crypto";
import { beforeAll, expect, it } from "vitest";
import { countersIn, mapreduce } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";
import { countWords, prose } from "../harness/words.ts";
import { Namespace } from "./namespace.ts";
import { testcluster } from "./tools.ts";

const IMAGE = "python-only:test";

const TABLE = randomBytes(20 * 2 ** 20);

const SCRIPTS = {
  "table.bin": TABLE,
  "map words.py": `#!/usr/bin/env python3
import hashlib, os, shutil, sys
assert not shutil.which("node") and os.getuid() != 0
assert hashlib.sha256(open("table.bin", "rb").read()).hexdigest() == "${createHash("sha256").update(TABLE).digest("hex")}"
for line in sys.stdin:
    for word in line.split():
        print(word, 1, sep="\\t")
print("reporter:counter:python,maps,1", file=sys.stderr)
`,
  "sum.py": `import itertools, sys
rows = (line.split("\\t") for line in sys.stdin)
for word, group in itertools.groupby(rows, lambda row: row[0]):
    print(word, sum(int(count) for _, count in group), sep="\\t")
`,
};

const space = new Namespace("streaming");
const text = prose(1, 2000);

beforeAll(async () => {
  space.data.write({ in: text });
  await testcluster("image-without-node", IMAGE);
});

function streaming(...args: string[]) {
  const where = ["--cluster", "-n", space.name, "--image", IMAGE, "--claim", "data:/data"];
  const files = ["-files", "map words.py#map.py,sum.py"];
  const cwd = Folder.temporary(SCRIPTS).path;
  return mapreduce(["streaming", ...where, ...files, "-input", "/data/in", ...args], { cwd });
}

it("runs Python in an image without Node, with a side file of 20 MiB, and exits as the job did", async () => {
  const counting = [
    "-files",
    "table.bin",
    "-mapper",
    "map.py",
    "-reducer",
    "python3 sum.py",
    "-numReduceTasks",
    "2",
  ];
  const failing = ["-mapper", "python3 -c 1/0", "-D", "mapreduce.map.maxattempts=1"];
  const [good, bad] = await Promise.all([
    streaming("-output", "/data/counts", ...counting),
    streaming("-output", "/data/nothing", ...failing),
  ]);
  expect(good.code, good.stderr).toBe(0);
  expect(space.data.sub("counts").lines().sort()).toEqual(countWords([text]));
  expect(countersIn(good.stderr)).toMatchObject({ maps: 2, "Map input records": 2000 });
  expect(bad.stderr).toMatch(/Job not successful!.*ZeroDivisionError/s);
  expect(bad.code).toBe(1);

  const again = await streaming("-output", "/data/counts", ...counting);
  expect(again.stderr).toMatch(/The output \/data\/counts already exists/);
  expect(space.data.sub("counts").names()).not.toContain("_temporary");
  expect(again.code).toBe(5);

  const shipped = async () =>
    (await space.get("configmaps")).items.filter(({ metadata }) => metadata.name.endsWith("-files"));
  expect(await shipped()).toHaveLength(2);
  await space.kubectl(["delete", "mrj", "--all"]);
  await expect.poll(shipped).toEqual([]);
});

it("runs a job of 1,500 inputs", async () => {
  const names = Array.from({ length: 1500 }, (_, number) => `many/${number}`);
  space.data.write(Object.fromEntries(names.map((name) => [name, `${name}\n`])));
  const { code, stderr } = await mapreduce([
    ...["streaming", "--cluster", "-n", space.name, "--claim", "data:/data"],
    ...names.flatMap((name) => ["-input", `/data/${name}`]),
    ...["-inputformat", "org.apache.hadoop.mapred.lib.CombineTextInputFormat"],
    ...["-output", "/data/joined", "-mapper", "cut -f2", "-reducer", "NONE"],
  ]);
  expect(code, stderr).toBe(0);
  expect(
    space.data
      .sub("joined")
      .lines()
      .map((line) => line.trimEnd()),
  ).toEqual(names);
});
