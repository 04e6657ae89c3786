/** What a user of Hadoop's commands sees. The parts themselves are compared with Hadoop's in test/interop. */
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { countersIn, mapreduce } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";

const COUNTING = `#!/bin/sh
i=0
while [ $i -lt 500 ]; do echo "reporter:counter:many,c$i,1" >&2; i=$((i + 1)); done
head -n 1
`;

function streaming(folder: Folder, ...args: string[]) {
  return mapreduce(["streaming", "--workers", "1", "-output", "out", ...args], { cwd: folder.path });
}

describe.concurrent("mapreduce streaming", () => {
  it("takes an empty .gz, an early exit and 500 counters, and exits with 5 once the output exists", async () => {
    const folder = Folder.temporary({ "in/a": "line\n".repeat(200_000), "in/b.gz": "", "map.sh": COUNTING });
    const args = ["-input", "in", "-file", "map.sh", "-mapper", "map.sh"];
    const { code, stderr } = await streaming(folder, ...args);
    expect(code, stderr).toBe(0);
    expect(folder.sub("out").parts()).toEqual({ "part-00000": "line\t\n" });
    expect(countersIn(stderr)).toMatchObject({ c0: 2, c499: 2, "Reduce output records": 1 });
    const again = await streaming(folder, ...args);
    expect([again.code, again.stderr]).toEqual([5, expect.stringMatching(/Error launching job: .*exists/)]);
  });

  it("exits with 1 for a failed job, and names the cause", async () => {
    const folder = Folder.temporary({ "a.gz": gzipSync("line\n".repeat(1000)).subarray(0, -12) });
    const { code, stderr } = await streaming(
      folder,
      "-input",
      "a.gz",
      "-mapper",
      "cat",
      "-Dmapred.map.max.attempts=1",
    );
    expect([code, stderr]).toEqual([1, expect.stringMatching(/successful!.*gzip data is damaged.*a\.gz/s)]);
  });

  it("prints a manifest that `mapreduce run` runs", async () => {
    const folder = Folder.temporary({ in: "no\n010\n" });
    const { stdout } = await streaming(folder, "--print", "-input", "in", "-mapper", "grep no");
    expect(folder.has("out")).toBe(false);
    await mapreduce(["run", folder.write({ "job.yaml": stdout }).at("job.yaml"), "--workers", "1"]);
    expect(folder.sub("out").parts()).toEqual({ "part-00000": "no\t\n" });
  });
});

it("stands in for `hadoop fs`, inside the folder that it is given", async () => {
  const folder = Folder.temporary({ "a.txt": "one\n" });
  await mapreduce(["hadoop", "install", folder.at("home")]);
  const options = { cwd: folder.path, program: [folder.at("home/bin/hadoop")], env: { HADOOP_CONF_DIR: "" } };
  const fs = (...args: string[]) => mapreduce(["fs", ...args], options);
  expect((await fs("-put", "a.txt", "hdfs:///d/")).code).toBe(0);
  expect(folder.text("home/hdfs/d/a.txt")).toBe("one\n");
  expect((await fs("-ls", "-R", "hdfs:///d")).stdout).toMatch(/^-rw.* 4 .*\d\d:\d\d hdfs:\/\/\/d\/a\.txt\n$/);
  expect((await fs("-rm", "-r", "/..")).stderr).toContain("The root cannot be removed");
  expect(await fs("-ls", "/none")).toMatchObject({
    code: 1,
    stderr: "ls: `/none': No such file or directory\n",
  });
});
