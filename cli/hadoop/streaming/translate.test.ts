import { expect, it } from "vitest";
import { Folder } from "../../../test/harness/folder.ts";
import { Arguments } from "./arguments.ts";
import { loadProperties } from "./configuration.ts";
import { commandHints } from "./hints.ts";
import { jobOf } from "./job.ts";
import { splitCommand } from "./programs.ts";
import { translate } from "./translate.ts";

const LIB = "org.apache.hadoop.mapred.lib";
const BY_FIELDS = `-partitioner ${LIB}.KeyFieldBasedPartitioner -D mapred.output.key.comparator.class=${LIB}.KeyFieldBasedComparator`;

const folder = Folder.temporary({
  "bin/map.py": "print(1)\n",
  "other/map.py": "",
  "big.bin": Buffer.alloc(2 ** 20),
  "patch.yaml": "map: { maxPods: 3 }\n",
  "job.xml": `<configuration>
    <property><name>mapred.reduce.tasks</name><value>7</value></property>
    <property><name>mapreduce.job.maps</name><value>\${mapreduce.job.reduces}</value></property>
  </configuration>`,
});

async function jobFor(line: string) {
  const words = line.replaceAll("@", folder.path).split(" ").filter(Boolean);
  const args = new Arguments([...words, "-input", "/in", "-output", "/out"]);
  const translation = translate(args, await loadProperties(args, { HADOOP_USER_NAME: "ada" }), folder.path);
  return { ...(await jobOf(args, translation)), warnings: translation.warnings };
}

/** What a spec holds at a dotted path. */
async function valueAt(path: string, line: string) {
  return path.split(".").reduce((value, name) => value?.[name], (await jobFor(line)).spec);
}

const PROPERTIES = `
  stream.map.input.field.separator=:: streaming.map.inputSeparator "::"
  stream.reduce.input.field.separator== streaming.reduce.inputSeparator "="
  stream.map.output.field.separator=, streaming.map.outputSeparator ","
  stream.reduce.output.field.separator=\\t streaming.reduce.outputSeparator "\\\\t"
  stream.num.map.output.key.fields=3 streaming.map.keyFields 3
  stream.num.reduce.output.key.fields=2 streaming.reduce.keyFields 2
  stream.map.input.ignoreKey=FALSE streaming.map.ignoreKey false
  stream.map.input=rawbytes streaming.map.input "rawbytes"
  stream.map.output=typedbytes streaming.map.output "typedbytes"
  stream.reduce.input=keyonlytext streaming.reduce.input "keyonlytext"
  stream.reduce.output=RawBytes streaming.reduce.output "rawbytes"
  stream.non.zero.exit.is.failure=false streaming.ignoreExitStatus true
  stream.stderr.reporter.prefix=hi: streaming.reporterPrefix "hi:"
  textinputformat.record.delimiter=</a> input.0.recordDelimiter "</a>"
  num.key.fields.for.partition=2 streaming.partitionBy "-k1,2"
  mapreduce.map.env.A=b streaming.env {"A":"b"}
  mapreduce.map.env|mapred.map.child.env=A=1,2,B=3 streaming.env {"A":"1,2","B":"3"}
  mapreduce.output.textoutputformat.separator|mapred.textoutputformat.separator=; output.separator ";"
  mapreduce.output.fileoutputformat.compress|mapred.output.compress=true output.compression "deflate"
  mapreduce.job.reduces|mapred.reduce.tasks=5 reduce.tasks 5
  mapreduce.job.maps|mapred.map.tasks=9 streaming.splits.maps 9
  mapreduce.task.io.sort.mb|io.sort.mb=12 map.sortBuffer "12Mi"
  mapreduce.task.timeout|mapred.task.timeout=1500 reduce.progressTimeoutSeconds 2
  mapreduce.task.timeout|mapred.task.timeout=0 map.progressTimeoutSeconds 0
  mapreduce.map.memory.mb|mapred.job.map.memory.mb=2048 map.resources.requests.memory "2048Mi"
  mapreduce.reduce.memory.mb|mapred.job.reduce.memory.mb=512 reduce.resources.requests.memory "512Mi"
  mapreduce.map.maxattempts|mapred.map.max.attempts=2 map.maxAttempts 2
  mapreduce.reduce.speculative|mapred.reduce.tasks.speculative.execution=false reduce.speculative false
  mapreduce.map.failures.maxpercent|mapred.max.map.failures.percent=10 streaming.maxFailedMapsPercent 10
  mapreduce.partition.keypartitioner.options|mapred.text.key.partitioner.options=-k2,2 streaming.partitionBy "-k2,2"
  mapreduce.partition.keycomparator.options|mapred.text.key.comparator.options=-k2nr streaming.sortBy "-k2nr"
  mapreduce.map.output.key.field.separator|map.output.key.field.separator=. streaming.keyFieldSeparator "."
  mapreduce.input.fileinputformat.split.minsize|mapred.min.split.size=99 streaming.splits.minSize 99
  mapreduce.input.fileinputformat.input.dir.recursive|mapred.input.dir.recursive=true input.0.subfolders "read"`;

it.each(PROPERTIES.trim().split(/\n */))("honours %s", async (row) => {
  const [, names, value, path, expected] = /^([^=]+)=(\S+) (\S+) (\S+)$/.exec(row);
  for (const name of names.split("|")) {
    expect(await valueAt(path, `${BY_FIELDS} -D ${name}=${value}`)).toEqual(JSON.parse(expected));
  }
});

it.each([
  ["", "reduce.tasks", 1],
  ["", "streaming.map.identity", true],
  ["", "streaming.splits.maps", 1],
  ["--cluster", "streaming.splits.maps", 2],
  ["-numReduceTasks 3 -Dmapreduce.job.reduces=8", "reduce.tasks", 3],
  ["-numReduceTasks 3 -reducer NONE", "reduce.tasks", 0],
  ["-conf @/job.xml", "streaming.splits.maps", 7],
  ["-jobconf mapreduce.job.reduces=2 -conf @/job.xml", "reduce.tasks", 2],
  ["-reducer Aggregate -combiner cat", "map.combineCommand", undefined],
  ["-reducer Aggregate", "streaming.reduce.aggregate", true],
  [`-mapper ${LIB}.IdentityMapper -reducer ${LIB}.IdentityReducer`, "reduce.command", undefined],
  ["-file bin/map.py -mapper bin/map.py", "map.command", ["map.py"]],
  ["-archives bin/map.py#env", "files", [{ path: folder.at("bin/map.py"), name: "env", archive: true }]],
  ["-cmdenv A=b=c -cmdenv D=", "streaming.env", { A: "b=c", D: "" }],
  ["-io rawbytes -D stream.map.output=text", "streaming.map.output", "rawbytes"],
  ["-lazyOutput", "output.omitEmptyParts", true],
  [
    "-D mapred.output.compress=true -D mapred.output.compression.codec=GzipCodec",
    "output.compression",
    "gzip",
  ],
  ["-D mapred.output.compression.codec=com.example.IdleCodec", "output.compression", undefined],
  ["-inputformat NLineInputFormat -D mapred.line.input.format.linespermap=4", "input.0.linesPerSplit", 4],
  ["-inputformat NLineInputFormat", "streaming.map.ignoreKey", false],
  [
    "-inputformat KeyValueTextInputFormat -D key.value.separator.in.input.line=,;",
    "streaming.inputKeySeparator",
    ",",
  ],
  [`-inputformat ${LIB}.CombineTextInputFormat -D mapred.max.split.size=500`, "map.splitSize", 500],
  ["-input /a/{b,c}**,/d", "input.0.path", "/a/{b,c}*"],
  ["-input /a/{b,c},/d /e", "input.2.path", "/e"],
  ["-fs file:///root -input books", "input.0.path", "/root/user/ada/books"],
  ["-fs file:///root -input hdfs://namenode:8020/books", "input.0.path", "/root/books"],
  ["-input s3a://b/x -D fs.s3a.endpoint=store.test", "input.0.s3.endpoint", "https://store.test"],
  ["--cluster --claim data:/data", "volumeMounts.0.mountPath", "/data"],
  ["--spec @/patch.yaml -mapper cat", "map.maxPods", 3],
])("reads `%s` into %s", async (line, path, expected) => {
  expect(await valueAt(path, line)).toEqual(expected);
});

it("shows commands every property under both names, cut to the limit, and no credential", async () => {
  const { name, spec, warnings } = await jobFor(
    "-D mapred.job.name=Top_Words! -D a.b=0123456789abc -D stream.jobconf.truncate.limit=10 -D fs.s3a.secret.key=hush",
  );
  expect(name).toMatch(/^top-words-[0-9a-f]{8}$/);
  expect(spec.streaming.properties).toMatchObject({
    "mapred.job.name": "Top_Words!",
    "mapreduce.job.name": "Top_Words!",
    "mapreduce.job.queuename": "default",
    "a.b": "0123456789",
  });
  expect(JSON.stringify(spec)).not.toContain("hush");
  expect(warnings.join()).toContain("fs.s3a.secret.key is left out");
});

it("sends side files to a cluster in a ConfigMap", async () => {
  const { spec, configMap } = await jobFor("--cluster -files bin/map.py#m.py");
  const [{ name, configMap: source }] = spec.files;
  expect([name, source.name]).toEqual(["m.py", configMap.metadata.name]);
  expect(atob(configMap.binaryData[source.key])).toBe("print(1)\n");
});

it.each([
  ["sh -c 'a | b'", ["sh", "-c", "a | b"]],
  ["cut -d',' -f1", ["cut", "-d", ",", "-f1"]],
  [`x --n="a 'b'" '' y\tz\\ w`, ["x", "--n=", "a 'b'", "y\tz\\", "w"]],
])("cuts the command %s as Hadoop does", (text, argv) => {
  expect(splitCommand(text)).toEqual(argv);
});

it.each([
  ["-D mapreduce.reduce.shuffle.parallelcopies=9 -D mapred.compress.map.output=true", /^$/],
  ["-D lonely", /"lonely" has no value/],
  ["-libjars a.jar", /-libjars is ignored/],
  ["-io morse", /"morse" .* means text/],
  [`${BY_FIELDS} -D mapred.text.key.comparator.options=-rn`, /-rn is ignored/],
  ["-D mapred.text.key.comparator.options=-n", /does nothing unless/],
])("accepts %s, and says what it passes over", async (line, warning) => {
  expect((await jobFor(line)).warnings.join()).toMatch(warning);
});

it.each([
  ["-mapper com.example.WordMapper", "com.example.WordMapper"],
  [`-reducer ${LIB}.LongSumReducer`, "LongSumReducer"],
  [`-partitioner ${LIB}.TotalOrderPartitioner`, "TotalOrderPartitioner"],
  ["-inputformat SequenceFileInputFormat", "class SequenceFileInputFormat"],
  ["-inputformat com.example.TextInputFormat", "com.example.TextInputFormat"],
  [`-outputformat ${LIB}.MultipleTextOutputFormat`, "MultipleTextOutputFormat"],
  ["-inputreader StreamXmlRecordReader,begin=a", "StreamXmlRecordReader"],
  ["-D mapred.output.compress=true -D mapred.output.compression.codec=SnappyCodec", "SnappyCodec"],
  ["-D mapred.output.key.comparator.class=com.example.Order", "com.example.Order"],
  ["-D mapred.skip.map.max.skip.records=1", "mapreduce.map.skip.maxrecords"],
  ["-D mapred.linerecordreader.maxlength=80", "line.maxlength"],
  ["-D mapreduce.reduce.failures.maxpercent=5", "Every reducer must succeed"],
  [`${BY_FIELDS} -D mapred.text.key.comparator.options=-kx`, "keycomparator.options"],
  ["-numReduceTasks two", "Give a whole number"],
  ["-maper cat", "Did you mean -mapper?"],
  ["-mapper python3 map.py", "Put quotes around"],
  ["-mapper", "-mapper needs a value"],
  ["-files nowhere.py", "nowhere.py does not exist"],
  ["-file bin/map.py other/map.py", "both named map.py"],
  ["-conf @/patch.yaml", "patch.yaml cannot be read"],
  ["--cluster -input books", "books is relative"],
])("refuses %s", async (line, message) => {
  await expect(jobFor(line)).rejects.toThrow(message);
});

it.each([
  ["python3 bin/map.py", "map.py", /without bin\/map.py/],
  ["bin/map.py", "map.py", /^$/],
  ["python3 ./bin/map.py absent.py", "bin", /^$/],
  ["cat | sort", "map.py", /No shell reads/],
  ["sh -c 'cat | sort'", "map.py", /^$/],
])("hints at a slip in %s, beside the side file %s", (command, name, hint) => {
  const files = [{ path: folder.at("bin/map.py"), name, archive: false, isLocal: true }];
  expect(commandHints(new Arguments(["-mapper", command]), files, folder.path).join()).toMatch(hint);
});

it("names the user to HDFS, and to no other storage", async () => {
  expect(await valueAt("env", "-fs webhdfs://namenode")).toEqual([
    { name: "HADOOP_USER_NAME", value: "ada" },
  ]);
  expect(await valueAt("env", "-fs s3a://bucket")).toBeUndefined();
});

it("uploads a side file that no ConfigMap holds", async () => {
  const { spec, uploads } = await jobFor("--cluster -files bin/map.py,big.bin");
  expect(uploads).toEqual([{ from: expect.stringMatching(/big\.bin$/), to: spec.files[1].path }]);
  expect(spec.files).toMatchObject([{ name: "map.py", configMap: {} }, { name: "big.bin" }]);
});
