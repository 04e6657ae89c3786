/** Reports of jobs too large to run. */
import type { AttemptRecord } from "../../api/report.ts";
import { makeReport } from "../../appmaster/reporting.ts";
import { Random } from "./random.ts";

export const STRAGGLER = 4242;
export const HOT_REDUCER = 17;
const FAILS_EVERY = 9973;

/** Some maps fail once, one straggles until its slow backup wins, and one reducer gets a hot key. */
export function largeReport({ maps = 100_000, reducers = 2000, pods = 500 } = {}) {
  const random = new Random(1);
  const freeAtMs = new Array<number>(pods).fill(1500);
  const attempts: AttemptRecord[] = [];
  const run = (role, task, number, tookMs, more = {}) => {
    const pod = (task + number) % pods;
    const place = { pod: `map-1-${pod}`, node: `node-${pod % 50}` };
    const [startMs, endMs] = [freeAtMs[pod], freeAtMs[pod] + tookMs];
    const id = `${role}-${task}-1-${number}`;
    attempts.push({ id, role, task, number, ...place, startMs, endMs, outcome: "succeeded", ...more });
    freeAtMs[pod] = endMs;
  };
  for (let task = 0; task < maps; task++) {
    const fails = task % FAILS_EVERY === 1;
    const straggles = task === STRAGGLER;
    const failure = { outcome: "failed", cause: `Error: bad row in ${task}`, log: `last words of ${task}\n` };
    if (fails) run("map", task, 0, 900, failure);
    if (straggles) run("map", task, 0, 200_000, { outcome: "killed", cause: "its task is done" });
    const read = {
      bytes: 2 ** 26,
      records: 500_000,
      log: `read ${task}\n`,
      isBackup: straggles || undefined,
    };
    run("map", task, Number(fails || straggles), straggles ? 30_000 : random.between(4000, 6000), read);
  }
  freeAtMs.fill(Math.max(...freeAtMs));
  const rows = Array.from({ length: reducers }, (_, task) => {
    const bytes = task === HOT_REDUCER ? 9e9 : 10 * random.between(0.9e8, 1.1e8);
    run("reduce", task, 0, Math.round(bytes / 30_000), { bytes, records: bytes / 10 });
    return [task, bytes, bytes / 10, 1000];
  });
  const done = (total, failed) => ({ total, running: 0, succeeded: total, failed, percent: 100 });
  const failed = attempts.filter(({ outcome }) => outcome === "failed").length;
  return makeReport({
    name: "large",
    uid: "large-uid",
    spec: { input: [{ path: "/data/in" }], output: { path: "/data/out" } },
    phase: "Succeeded",
    startedAtMs: 0,
    nowMs: Math.max(...freeAtMs),
    progress: {
      map: done(maps, failed),
      reduce: done(reducers, 0),
      counters: [["user", "rows", 7]],
      warnings: [],
    },
    chronicle: {
      attempts: attempts.sort((a, b) => a.startMs - b.startMs),
      reducers: rows,
      omitted: {},
      remnants: new Set(),
      loops: [],
      inputOf: ({ task }) => `/data/in/page-${task}.txt`,
      otherInputsOf: ({ task }) => [`/data/in/note-${task}.txt`],
    },
  });
}
