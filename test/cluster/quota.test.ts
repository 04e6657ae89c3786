import { expect, it } from "vitest";
import { countWords, prose, WORD_COUNT } from "../harness/words.ts";
import { Namespace } from "./namespace.ts";

const space = new Namespace("quota");

it("runs eight jobs that are applied at once under a quota of three pods", async () => {
  const text = prose(1, 500);
  space.data.write({ in: text });
  const quota = { apiVersion: "v1", kind: "ResourceQuota", spec: { hard: { pods: 3 } } };
  await space.apply({ ...quota, metadata: { name: "three" } });
  await expect.poll(async () => (await space.get("quota", "three")).status.used).toEqual({ pods: "0" });

  const jobs = Array.from({ length: 8 }, (_, i) => space.job(`job-${i}`));
  const spec = { module: WORD_COUNT, map: { splitSize: "8Ki" }, reduce: { tasks: 2 } };
  await space.apply(...jobs.map(({ name }) => space.manifest(name, spec)));
  await expect.poll(() => space.kubectl(["get", "mrj", "-o", "wide"])).toMatch(/waits for (the )?quota/);
  for (const job of jobs) {
    await job.succeeded();
    expect(job.out.lines().sort()).toEqual(countWords([text]));
  }
});
