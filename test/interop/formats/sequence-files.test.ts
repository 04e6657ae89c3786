/** Hadoop writes these files. It writes zstd only through its native library, which its jars do not hold. */
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, it } from "vitest";
import { mapreduce } from "../../harness/command.ts";
import { Folder } from "../../harness/folder.ts";
import { readFormat } from "../../harness/read-format.ts";
import { HADOOP_JARS } from "../tools.ts";

const JAVA = ["-XX:TieredStopAtLevel=1", "-cp", HADOOP_JARS];
const SEQUENCE = { format: "sequencefile" };
const LAYOUTS = ["Default", "Deflate", "Gzip", "BZip2", "Snappy", "Lz4"].flatMap((codec) => [
  `RECORD-${codec}`,
  `BLOCK-${codec}`,
]);
const folder = Folder.temporary();

beforeAll(async () => {
  const source = join(import.meta.dirname, "WriteSequenceFiles.java");
  await promisify(execFile)("java", [...JAVA, source], { cwd: folder.path });
});

it.each(["NONE", ...LAYOUTS])("reads each record of a %s file once, whole and split", async (name) => {
  const content = folder.bytes(`codecs/${name}`);
  const records = Array.from({ length: 40 }, (_, key) => ({
    key,
    value: `${key},`.repeat(key === 20 ? 100_000 : key),
  }));
  for (const pieces of [1, 3, 50]) {
    expect(await readFormat(content, SEQUENCE, Math.ceil(content.length / pieces))).toEqual(records);
  }
});

it("reads Hadoop's own layout of .lz4", async () => {
  const [content] = await readFormat(folder.bytes("repeats.lz4"), { path: "a.lz4", format: "file" });
  expect(String(content)).toBe("ab\n".repeat(100_000));
});

it("reads the common Writables, and another as its bytes", async () => {
  const names = [
    ...folder
      .sub("types")
      .names()
      .map((name) => `types/${name}`),
    "other",
  ];
  const files = await Promise.all(names.map((name) => readFormat(folder.bytes(name), SEQUENCE)));
  expect(files.flat().map(({ key, value }) => [key, value])).toEqual([
    ["é😀", Buffer.of(0, 255)],
    [true, -3],
    [-300, -(2 ** 31)],
    [-(2n ** 63n), 5],
    [-113, 2n ** 63n - 1n],
    [-(2n ** 63n), 70_000],
    [Math.fround(0.1), 1e10],
    [null, ""],
    ["alone", undefined],
    [1, Buffer.from("00112233445566778899aabbccddeeff", "hex")],
  ]);
});

const argsFor = (input, output, ...rest) => [
  ...["-inputformat", "org.apache.hadoop.mapred.SequenceFileAsTextInputFormat"],
  ...["-input", input, "-output", output, ...rest],
];

it.each([
  // Hadoop gives a key's values in no set order, so the file that repeats a key is left out.
  ["a command", "types/[a-eg-i]", ["-mapper", "cat"], 8],
  // Without a command, Hadoop has to be told the class of the keys.
  [
    "the identity mapper",
    "codecs/*-BZip2",
    ["-jobconf", "mapreduce.job.output.key.class=org.apache.hadoop.io.Text"],
    80,
  ],
])("gives %s the text that Hadoop Streaming gives it", async (_, input, args, lines) => {
  const [theirs, ours] = [`theirs-${lines}`, `ours-${lines}`];
  const settings = [
    "mapreduce.client.completion.pollinterval=100",
    "mapreduce.client.progressmonitor.pollinterval=100",
    `hadoop.tmp.dir=${folder.at("tmp")}`,
  ];
  const program = [
    "java",
    ...JAVA,
    "org.apache.hadoop.streaming.HadoopStreaming",
    ...settings.flatMap((setting) => ["-D", setting]),
  ];
  const runs = await Promise.all([
    mapreduce(argsFor(input, theirs, ...args), { cwd: folder.path, program }),
    mapreduce(["streaming", "--workers", "1", ...argsFor(input, ours, ...args)], { cwd: folder.path }),
  ]);
  expect(
    runs.map(({ code }) => code),
    runs.map(({ stderr }) => stderr).join(""),
  ).toEqual([0, 0]);
  expect(folder.sub(ours).lines()).toHaveLength(lines);
  expect(folder.sub(ours).parts()).toEqual(folder.sub(theirs).parts());
});

it("reads the randomised blocks of a .bz2 file", async () => {
  expect(await readFormat(folder.bytes("repeats.bz2"), { path: "a.bz2" })).toEqual(Array(100_000).fill("ab"));
});

it("names a class that only Java could print for a command", async () => {
  const args = [
    "streaming",
    "-D",
    "mapreduce.map.maxattempts=1",
    ...argsFor("other", "refused", "-mapper", "cat"),
  ];
  const { code, stderr } = await mapreduce(args, { cwd: folder.path });
  expect([code, stderr]).toEqual([1, expect.stringContaining("class org.apache.hadoop.io.MD5Hash")]);
});
