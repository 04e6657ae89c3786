import { chmodSync, mkdirSync } from "node:fs";
import { expect, it } from "vitest";
import { Namespace } from "./namespace.ts";
import { FAULT_SECONDS } from "./tools.ts";

const space = new Namespace("failures");
const full = new Namespace("full");

const { volumes, volumeMounts } = space.manifest("any").spec;
const mounting = (source: object) => ({
  volumes: [...volumes, { name: "more", ...source }],
  volumeMounts: [...volumeMounts, { name: "more", mountPath: "/more" }],
});
const withPod = (spec: object) => ({ podTemplate: { spec } });

type Case = [name: string, spec: Record<string, unknown>, message: RegExp];

/** At most two pods each, and a node takes eight. Those that are never scheduled take no place. */
const WAITS: Case[] = [
  [
    "image",
    { image: "Not An Image" },
    /A map pod cannot get its image: .*Not An Image.*Check the image's name/,
  ],
  ["secret-env", { envFrom: [{ secretRef: { name: "no" } }] }, /secret "no" not found\. Create the Secret/],
  ["secret-volume", mounting({ secret: { secretName: "no" } }), /secret "no" not found\. Create the Secret/],
  ["config-map", mounting({ configMap: { name: "no" } }), /configmap "no" not found\. Create the ConfigMap/],
  [
    "claim",
    mounting({ persistentVolumeClaim: { claimName: "no" } }),
    /claim "no" not found.*Create the claim/,
  ],
  ["no-node", withPod({ nodeSelector: { no: "such" } }), /cannot be scheduled: .*Check its node selection/],
  ["admission", withPod({ hostPID: true }), /was refused: violates PodSecurity.*Change the job/],
];

const FAILS: [reason: string, ...Case][] = [
  [
    "TaskFailed",
    "throws",
    { module: "export const map = (line) => line.no.such;", map: { maxAttempts: 1 } },
    /TypeError.*:1\): export const map.*\/data\/in, offset 0 \(line 1\)\nCorrect the module/s,
  ],
  [
    "TaskFailed",
    "memory",
    {
      module: "export function map() { for (const kept = []; ; ) kept.push(Buffer.alloc(2 ** 24, 1)); }",
      map: { maxAttempts: 1, resources: { limits: { memory: "256Mi" } } },
    },
    /out of memory.*Raise .*resources\.limits\.memory/,
  ],
  ["InvalidInput", "no-input", { input: [{ path: "/data/none" }] }, /nothing matches \/data\/none\nCheck/],
  [
    "InvalidSpec",
    "read-only",
    { volumeMounts: [{ name: "data", mountPath: "/data", readOnly: true }] },
    /is read-only\. Choose one that can be written/,
  ],
  ["StorageFailed", "denied", { output: { path: "/data/locked/out" } }, /EACCES.*must be able to .* write/],
  [
    "StorageFailed",
    "away",
    {
      input: [{ path: "s3://away/in", s3: { endpoint: "http://127.0.0.1:1", secretName: "s3" } }],
      env: [{ name: "AWS_EC2_METADATA_DISABLED", value: "true" }],
    },
    new RegExp(`gave up after waiting ${FAULT_SECONDS} s for its storage.*ECONNREFUSED`),
  ],
  [
    "InvalidSpec",
    "copied",
    { ...mounting({ configMap: { name: "any" } }), input: [{ path: "/more/text" }] },
    /each pod has its own copy\. Put it on/,
  ],
  ["InvalidSpec", "vanishing", { output: { path: "/tmp/out" } }, /would vanish with its pod\. Put it on/],
  ["InvalidSpec", "bad-pod", withPod({ nodeSelectr: {} }), /unknown field "spec.nodeSelectr".*Correct/],
];

/** One list for all jobs, since a kubectl for each would take the processor from their pods. */
async function survey(namespace: Namespace) {
  const { items } = await namespace.get("mrj,events");
  const jobs = items.filter(({ kind }) => kind === "MapReduceJob");
  const about = (name: string) =>
    items.filter(({ involvedObject: object }) => object?.kind === "MapReduceJob" && object.name === name);
  return Object.fromEntries(
    jobs.map(({ metadata: { name }, status }) => {
      const warnings = about(name).filter(({ type }) => type === "Warning");
      return [
        name,
        { ...status, warnings: Object.fromEntries(warnings.map((it) => [it.reason, it.message])) },
      ];
    }),
  );
}

it("says in the status and an Event why a job waits or fails, and what to do", async () => {
  space.data.write({ in: "line\n" });
  full.data.write({ in: "line\n" });
  mkdirSync(space.data.at("locked"));
  chmodSync(space.data.at("locked"), 0o555);
  const quota = { apiVersion: "v1", kind: "ResourceQuota", metadata: { name: "one" } };
  await full.apply({ ...quota, spec: { hard: { pods: 1 } } });
  await expect.poll(async () => (await full.get("quota", "one")).status.used).toEqual({ pods: "0" });

  const cases = [...WAITS, ...FAILS.map(([, ...rest]) => rest)];
  await space.apply(...cases.map(([name, spec]) => space.manifest(name, spec)));
  const crowded = await full.submit("crowded");

  const hasEnded = ({ phase, conditions, warnings }) =>
    phase === "Failed" && conditions[0].reason in warnings;
  const shownWhileWaiting: Record<string, string> = {};
  let jobs = {};
  const unfinished = async () => {
    jobs = await survey(space);
    for (const [name] of WAITS)
      if (jobs[name].waiting?.for === "Fault") shownWhileWaiting[name] = jobs[name].message;
    return Object.entries(jobs).filter(([, job]) => !hasEnded(job));
  };
  await expect.poll(unfinished, { interval: 2000 }).toEqual([]);

  for (const [name, , message] of WAITS) {
    const { message: last, conditions, warnings } = jobs[name];
    for (const text of [shownWhileWaiting[name], warnings.WaitingForFault, warnings.WaitedTooLong, last])
      expect.soft(text, name).toMatch(message);
    expect.soft(shownWhileWaiting[name], name).toContain(`The job fails if this lasts ${FAULT_SECONDS} s.`);
    expect
      .soft(conditions, name)
      .toMatchObject([{ type: "Failed", status: "True", reason: "WaitedTooLong" }]);
  }
  for (const [reason, name, , message] of FAILS) {
    expect.soft(jobs[name].conditions, name).toMatchObject([{ type: "Failed", status: "True", reason }]);
    for (const text of [jobs[name].message, jobs[name].warnings[reason]])
      expect.soft(text, name).toMatch(message);
    expect.soft(space.data.sub(name).names(), name).toEqual(reason === "TaskFailed" ? ["_history"] : []);
  }
  expect.soft(jobs.away.warnings.WaitingForStorage).toMatch(/waits for its storage.*ECONNREFUSED/);

  // A full quota may mend itself, so it has the long deadline.
  const { message, warnings } = (await survey(full)).crowded;
  for (const text of [message, warnings.WaitingForQuota])
    expect(text).toMatch(
      /waits for quota: exceeded quota: one.*raise the quota\. The job fails if this lasts 86400 s/,
    );
  await full.kubectl(["delete", "quota", "one"]);
  await crowded.succeeded();
  await expect.poll(async () => (await space.get("pods")).items).toEqual([]);
});
