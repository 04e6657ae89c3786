import { expect, it } from "vitest";
import { judge } from "./verdict.ts";

const DAY_MS = 86_400_000;
const NOW_MS = 100 * DAY_MS;
const LOCAL = { launcher: "local", job: "count", host: "laptop", pidSpace: "here", pids: [1, 2] };
const CLUSTER = { launcher: "operator", job: "count", namespace: "blue", installation: "this" };

const staging = (owner, fields = {}) => ({ kind: "staging", output: "/out", id: "uid", owner, ...fields });
const sent = (owner, days) => ({ kind: "sent", id: "sent-1", owner, writtenAtMs: NOW_MS - days * DAY_MS });
const history = (days) => ({ kind: "history", id: "uid", writtenAtMs: NOW_MS - days * DAY_MS });
const job = (phase, uid = "uid") => ({
  uid,
  name: "count",
  phase,
  spec: { input: [{ path: "/out/_temporary/sent-1/0/books" }] },
});

function verdicts(leftovers, { pids = [], jobs = [], withPods = [], problem, ...wishes }) {
  const facts = { namespace: "blue", installation: "this", jobs, jobsWithPods: new Set(withPods) };
  const evidence = {
    nowMs: NOW_MS,
    pidSpace: "here",
    isRunning: (pid) => pids.includes(pid),
    namespace: () => (problem ? { problem } : facts),
  };
  return [...judge(leftovers, evidence, { abandoned: [], ...wishes }).values()];
}

it.each([
  ["needed", "a local run", staging(LOCAL), { pids: [1] }],
  ["needed", "an AppMaster that has outlived its command", staging(LOCAL), { pids: [2] }],
  ["unneeded", "a local run without processes", staging(LOCAL), {}],
  ["unknown", "a local run elsewhere", staging({ ...LOCAL, pidSpace: "there" }), {}],
  ["needed", "a suspended job", staging(CLUSTER), { jobs: [job("Suspended")] }],
  ["needed", "a job without a phase", staging(CLUSTER), { jobs: [job(undefined)] }],
  ["unneeded", "a failed job", staging(CLUSTER), { jobs: [job("Failed")] }],
  ["unneeded", "a job whose name another has taken", staging(CLUSTER), { jobs: [job("Running", "new")] }],
  ["needed", "a deleted job with pods", staging(CLUSTER), { withPods: ["uid"] }],
  ["unknown", "another cluster's job", staging({ ...CLUSTER, installation: "other" }), {}],
  ["unknown", "a cluster that does not answer", staging(CLUSTER), { problem: "It is down." }],
  ["needed", "a suspended job that left no owner", staging(undefined), { jobs: [job("Suspended")] }],
  ["unneeded", "a failed job that left no owner", staging(undefined), { jobs: [job("Failed")] }],
  ["unknown", "a job that left no owner, and is not found", staging(undefined), {}],
  ["needed", "an unfinished commit", staging(LOCAL, { commit: "unfinished" }), {}],
  ["needed", "a whole commit whose job is tidying up", staging(LOCAL, { commit: "whole" }), { pids: [2] }],
  ["unneeded", "a whole commit whose job is not known", staging(undefined, { commit: "whole" }), {}],
  ["needed", "another program's folder", { kind: "foreign", id: "0" }, {}],
  ["needed", "files that one of two jobs reads", sent(CLUSTER, 9), { jobs: [job("Failed"), job("Queued")] }],
  ["unneeded", "a failed job's files", sent(CLUSTER, 0), { jobs: [job("Failed")] }],
  ["unknown", "files whose job may yet be created", sent(CLUSTER, 0.9), {}],
  ["unneeded", "old files without a job", sent(CLUSTER, 1), {}],
  ["unknown", "old files without an owner", sent(undefined, 9), {}],
])("%s: %s, and --abandoned settles only a doubt", (expected, _, leftover, world) => {
  expect(verdicts([leftover], world)[0].is).toBe(expected);
  const [vouched] = verdicts([leftover], { ...world, abandoned: [leftover.id] });
  expect(vouched.is).toBe(expected === "needed" ? "needed" : "unneeded");
});

it("lets old history go, unless its job may live", () => {
  const last = (leftovers, world) =>
    verdicts(leftovers, { historyOlderThanMs: 30 * DAY_MS, ...world }).at(-1).is;
  expect([last([history(29)]), last([history(30)])]).toEqual(["needed", "unneeded"]);
  expect(last([staging(LOCAL), history(30)])).toBe("unneeded");
  expect(last([staging(LOCAL), history(30)], { pids: [1] })).toBe("needed");
  expect(last([staging(undefined), history(30)])).toBe("needed");
});

it("names the command that finishes a commit, in words that a shell takes as they are", () => {
  const [{ reason }] = verdicts([staging(LOCAL, { output: "/it's $x", commit: "unfinished" })], {});
  expect(reason).toContain("mapreduce finish '/it'\\''s $x'");
});
