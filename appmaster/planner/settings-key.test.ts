/** A decision for every field of the spec on whether a checkpoint's key covers it, and the proof that the key agrees. */
import { expect, it } from "vitest";
import { openApiSchema } from "../../api/crd.ts";
import { specSchema } from "../../api/spec.ts";
import { poolsOf } from "../../platform/pools.ts";
import { sketchJob } from "../../test/harness/job-scene.ts";
import { planJob } from "./job-planner.ts";
import { describeRanges } from "./settings-key.ts";

const main = (container) => ({ spec: { containers: [{ name: "main", ...container }] } });
const ROLE = {
  covered: { command: ["cat"], podTemplate: main({ env: [{ name: "A", value: "1" }] }) },
  leftOut: {
    maxPods: 3,
    tasksPerPod: 2,
    maxAttempts: 9,
    speculative: true,
    progressTimeoutSeconds: 7,
    resources: { limits: { cpu: "2" } },
  },
};
const inRoles = (fields) =>
  Object.fromEntries(
    ["map", "reduce"].flatMap((role) =>
      Object.entries(fields).map(([name, value]) => [`${role}.${name}`, value]),
    ),
  );

/** Each with a value that must change the keys. A field that is an object is covered whole, with whatever it gains. */
const COVERED = {
  ...inRoles(ROLE.covered),
  "input.path": "/elsewhere",
  "input.name": "books",
  "input.s3.endpoint": "http://other",
  "input.partitions": true,
  "input.format": "jsonl",
  "input.compression": "none",
  "input.encoding": "windows-1252",
  "input.csv": [{ "input.format": "csv" }, { delimiter: ";" }],
  "input.parquet": [{ "input.format": "parquet" }, { binaryAsString: true }],
  "input.recordDelimiter": ";",
  "input.linesPerSplit": 5,
  "output.format": "jsonl",
  "output.csv": [{ "output.format": "csv" }, { header: false }],
  "output.parquet": [{ "output.format": "parquet" }, { columns: [{ name: "a", type: "string" }] }],
  "output.compression": "gzip",
  "output.separator": ",",
  "output.suffix": ".txt",
  "output.omitEmptyParts": true,
  "output.partitionBy": ["day"],
  "output.overwritePartitions": true,
  "checkpoint.codeVersion": "v2",
  "map.combineCommand": ["cat"],
  "map.splitSize": 30,
  "map.sortBuffer": "1Mi",
  "map.batchSize": 7,
  "reduce.tasks": 5,
  params: { since: 1 },
  streaming: [{ "map.command": ["cat"] }, { ignoreExitStatus: true }],
  sort: { order: ["desc"] },
  image: "other",
  env: [{ name: "A", value: "1" }],
  envFrom: [{ secretRef: { name: "a" } }],
  volumes: [{ name: "data", persistentVolumeClaim: { claimName: "other" } }],
  volumeMounts: [{ name: "data", mountPath: "/other" }],
  podTemplate: main({ image: "other" }),
};

/** Each with a value that must leave the keys as they are. */
const LEFT_OUT = {
  ...inRoles(ROLE.leftOut),
  "input.subfolders": "skip",
  "input.hidden": true,
  "input.allowEmpty": true,
  "input.s3.region": "eu-west-1",
  "input.s3.pathStyle": true,
  "input.s3.secretName": "other",
  "input.s3.anonymous": true,
  "input.s3.requesterPays": true,
  "input.s3.kmsKeyId": "other",
  "output.path": "/other",
  "output.overwrite": true,
  "checkpoint.path": "/other",
  "checkpoint.keep": true,
  ...Object.fromEntries(
    ["output", "checkpoint"].flatMap((place) => [
      [`${place}.s3.endpoint`, "http://other"],
      [`${place}.s3.region`, "eu-west-1"],
      [`${place}.s3.pathStyle`, true],
      [`${place}.s3.secretName`, "other"],
      [`${place}.s3.anonymous`, true],
      [`${place}.s3.requesterPays`, true],
      [`${place}.s3.kmsKeyId`, "other"],
    ]),
  ),
  "map.concurrency": 4,
  "map.callAttempts": 3,
  "map.callsPerSecond": 5,
  "map.maxBadRecords": 5,
  "map.maxFailedTasks": 1,
  "shuffle.compression": "deflate",
  "appMaster.resources": { limits: { cpu: "2" } },
  serviceAccountName: "other",
  priorityClassName: "high",
  "scratch.size": "1Gi",
  "scratch.storageClassName": [{ "scratch.size": "1Gi" }, "fast"],
  after: ["other"],
  suspend: true,
  activeDeadlineSeconds: 5,
  ttlSecondsAfterFinished: 5,
};

/** These count by what they lead to, which takes a real job to show. test/faults/checkpoint/stale.test.ts changes them. */
const BY_THEIR_EFFECT = [
  "module",
  "files",
  "vars",
  "steps.name",
  "steps.from",
  "steps.broadcast",
  "steps.repeat",
  "steps.module",
];
/** These are merged over the job's, and count as those do. */
const OF_A_STEP = ["params", "image", "map", "reduce", "checkpoint", "sort", "streaming"].map(
  (name) => `steps.${name}`,
);

function undecided({ properties = {} }, prefix = "") {
  const decided = [...Object.keys(COVERED), ...Object.keys(LEFT_OUT), ...BY_THEIR_EFFECT, ...OF_A_STEP];
  return Object.entries(properties).flatMap(([name, schema]) => {
    const inner = schema.items ?? schema;
    const path = prefix + name;
    // A field that is left out is never an object of known fields, each of which needs its own decision.
    if (decided.includes(path) && !(path in LEFT_OUT && inner.properties)) return [];
    return inner.properties ? undecided(inner, `${path}.`) : [path];
  });
}

function keysWith(changes, chart = undefined) {
  const fields = { input: [{ path: "/in" }], output: { path: "/out" }, checkpoint: {} };
  for (const [path, value] of Object.entries(changes)) {
    const names = path.split(".");
    let holder = fields;
    for (const name of names.slice(0, -1)) {
      holder[name] ??= {};
      holder = name === "input" ? holder.input[0] : holder[name];
    }
    holder[names.at(-1)] = value;
  }
  const { spec, plan } = sketchJob({ exports: ["setup"], ...fields });
  plan.keyed = { modules: ["a digest"], chart };
  const { stages, settingsKeys } = planJob(spec, plan, poolsOf(spec), () => {}).next().value;
  return JSON.stringify([settingsKeys, stages[0].tasks.map(({ ranges }) => describeRanges(plan, ranges))]);
}

/** A pair is the fields that must be set beside it, and its value. */
function changesKeys(field, given) {
  const isPair = Array.isArray(given) && given.length === 2;
  const [beside, value] = isPair ? given : [{}, given];
  return keysWith({ ...beside, [field]: value }) !== keysWith(beside);
}

it("every field of the spec has a decision", () => {
  const schema = openApiSchema(specSchema);
  expect(undecided(schema)).toEqual([]);
  schema.properties.map.properties.novelty = { type: "string" };
  expect(undecided(schema)).toEqual(["map.novelty"]);
});

it.each(Object.entries(COVERED))("the key covers %s", (field, value) => {
  expect(changesKeys(field, value)).toBe(true);
});

it.each(Object.entries(LEFT_OUT))("the key leaves out %s", (field, value) => {
  expect(changesKeys(field, value)).toBe(false);
});

it("of a template, it leaves out what the code cannot see", () => {
  const template = {
    metadata: { labels: { a: "b" } },
    spec: { ...main({ resources: {} }).spec, nodeSelector: { a: "b" } },
  };
  expect(changesKeys("podTemplate", template)).toBe(false);
});

it("codeVersion stands in for commands and images, and for nothing else", () => {
  const pinned = { "checkpoint.codeVersion": "1", "map.command": ["cat"] };
  const chart = { images: "a", rest: "a" };
  const keys = keysWith(pinned, chart);
  const changed = {
    ...pinned,
    "map.command": ["tac"],
    image: "other",
    podTemplate: main({ image: "third" }),
  };
  expect(keysWith(changed, { ...chart, images: "b" })).toBe(keys);
  expect(keysWith({}, { ...chart, images: "b" })).not.toBe(keysWith({}, chart));
  expect(keysWith(pinned, { ...chart, rest: "b" })).not.toBe(keys);
  expect(keysWith({ ...pinned, params: { a: 1 } }, chart)).not.toBe(keys);
});
