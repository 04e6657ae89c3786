/** Rules that the stored cases leave open, asked of real Hadoop each time. */
import { expect, it } from "vitest";
import { mapreduce } from "../../harness/command.ts";
import { Folder } from "../../harness/folder.ts";
import { HADOOP_JARS } from "../tools.ts";

const HADOOP = [
  "java",
  "-XX:TieredStopAtLevel=1",
  "-cp",
  HADOOP_JARS,
  "org.apache.hadoop.streaming.HadoopStreaming",
];
const LIB = "org.apache.hadoop.mapred.lib";
const LINES = "pear\t3\napple\nfig\t\t7\né\t1\n\nkiwi\tgreen\tsoft\n";

const define = (properties) =>
  Object.entries(properties).flatMap(([name, value]) => ["-D", `${name}=${value}`]);
const sortedBy = (options) => ({
  "mapreduce.job.output.key.comparator.class": `${LIB}.KeyFieldBasedComparator`,
  "mapreduce.partition.keycomparator.options": options,
  "stream.num.map.output.key.fields": 3,
});
const hex = (text) => Buffer.from(text.replaceAll(" ", ""), "hex");

const TYPED = hex(
  "07 00000002 6869  08 00000003 03 fffffffe 06 416312d000000000 05 3dcccccd" +
    "04 0000000000000009  09 0201 01ff 0a 00000001 07 00000001 6b 00 00000002 beef ff",
);
const AGGREGATES = [
  ...["1e7", "0.5", "-3d"].map((value) => `DoubleValueSum:d\t${value}`),
  "doublevaluesum:tiny\t0.00001",
  ...["9223372036854775807", "+1"].map((value) => `LongValueSum:wraps\t${value}`),
  ...["-5", "-7"].flatMap((value) => [`LongValueMax:a:b\t${value}`, `LongValueMin:a\t${value}`]),
  ...["pear", "Fig", "pear", ""].flatMap((value) =>
    ["StringValueMax", "StringValueMin", "UniqValueCount"].map((name) => `${name}:s\t${value}`),
  ),
  ...["a", "b\t4", "a", "c"].map((value) => `ValueHistogram:h\t${value}`),
].join("\n");

const cat = ["-mapper", "cat", "-reducer", "cat"];
const CASES = {
  "the identity mapper": { args: ["-numReduceTasks", "3"] },
  "a mapper for each file, and an empty separator": {
    properties: { "mapreduce.output.textoutputformat.separator": "" },
    args: ["-mapper", "wc -l"],
    files: { "in/empty": "" },
  },
  "files that share a split": { args: [...cat, "-inputformat", `${LIB}.CombineTextInputFormat`] },
  keyonlytext: {
    properties: { "stream.map.output": "keyonlytext", "stream.reduce.output": "keyonlytext" },
    args: cat,
  },
  rawbytes: {
    args: [...cat, "-io", "rawbytes", "-numReduceTasks", "2"],
    files: { "in/long": "x".repeat(300) },
  },
  "typedbytes from lines, and of every type": {
    args: [
      "-numReduceTasks",
      "2",
      "-mapper",
      "cat - typed",
      "-reducer",
      "cat",
      "-io",
      "typedbytes",
      "-file",
      "typed",
    ],
    files: { typed: TYPED },
  },
  "every aggregate": { args: ["-mapper", "cat", "-reducer", "aggregate"], files: { "in/a": AGGREGATES } },
  // Without -0, which Hadoop takes to equal both 0 and x while those differ, so that it has no one place.
  "numbers that are not quite numbers": {
    properties: sortedBy("-k2,2n -k1,1r"),
    args: cat,
    files: {
      "in/a": ["1e3", "2", "+5", " 5", "010", "10", "0", "1.0", "1", "-.5", "x", "-12", "0.25"]
        .map((n, i) => `${i}\t${n}\t.\n`)
        .join(""),
    },
  },
  "the key-field partitioner without options": {
    args: [...cat, "-partitioner", `${LIB}.KeyFieldBasedPartitioner`, "-numReduceTasks", "5"],
  },
};

it.concurrent.each(Object.entries(CASES))(
  "agrees with Hadoop on %s",
  async (_, { properties = {}, args, files }) => {
    const folder = Folder.temporary({ "in/a": LINES, ...files });
    const argsFor = (out) => [...define(properties), "-input", "in", "-output", out, ...args];
    const quick = define({
      "mapreduce.client.completion.pollinterval": 100,
      "mapreduce.client.progressmonitor.pollinterval": 100,
      "hadoop.tmp.dir": folder.at("tmp"),
    });
    const theirs = await mapreduce([...quick, ...argsFor("theirs")], { cwd: folder.path, program: HADOOP });
    const ours = await mapreduce(["streaming", "--workers", "1", ...argsFor("ours")], { cwd: folder.path });
    expect([theirs.code, ours.code], theirs.stderr + ours.stderr).toEqual([0, 0]);
    expect(folder.sub("ours").parts("latin1")).toEqual(folder.sub("theirs").parts("latin1"));
  },
);
