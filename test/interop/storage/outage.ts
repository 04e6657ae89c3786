import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { joinPath } from "../../../storage/storage.ts";
import { GATE, startProbed, until } from "../../harness/probe.ts";

/** With the time until the job tells of it, this is longer than four attempts and their waits. */
const OUTAGE_MS = 12_000;

/** The storage goes away when all maps are done, and just before the reducers write. */
export async function expectToOutlast({ storage, path, s3 }, away, cause: RegExp) {
  const at = (name: string) => joinPath(path, name);
  await storage.write(at("in"), "a\nb\nc\nd\n");
  const job = await startProbed({
    input: [{ path: at("in"), s3 }],
    output: { path: at("out"), s3 },
    module: `${GATE} export const cleanup = (ctx) => ctx.role === "reduce" && gate(ctx, "end");`,
    map: { splitSize: 4, speculative: false },
    reduce: { tasks: 1, maxAttempts: 1, progressTimeoutSeconds: 5 },
  });
  await job.reach("end");
  await away.begin();
  try {
    job.open("end");
    await until(() => job.said.stderr.includes("The job waits for its storage."), job.said);
    await sleep(OUTAGE_MS);
  } finally {
    await away.end();
  }
  const { code, stderr, counters } = await job.done;
  expect([code, stderr]).toEqual([0, expect.stringMatching(cause)]);
  expect(counters).toMatchObject({ "Launched map tasks": 2, "Launched reduce tasks": 1 });
  expect(String(await storage.read(at("out/part-00000")))).toBe("a\nb\nc\nd\n");
}
