import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { parse } from "yaml";
import { builtRelease } from "../release/release.ts";
import { submitGated, undisturbedParts } from "./gated-job.ts";
import { Namespace } from "./namespace.ts";
import { CHART, IMAGE, installChart, operatorPods, testcluster, upgradeChart } from "./tools.ts";

const space = new Namespace("upgrade");
const release = builtRelease();
/** With no tag, as the README installs it, so that each chart chooses its own image. */
const VALUES = { image: { repository: IMAGE.repository } };
let expected: Record<string, string>;

function imageOf(checkout: string) {
  const { appVersion } = parse(readFileSync(join(checkout, CHART, "Chart.yaml"), "utf8"));
  return `${IMAGE.repository}:${appVersion}`;
}

beforeAll(async () => {
  expect(imageOf(".")).not.toBe(imageOf(release));
  for (const checkout of [release, "."])
    await testcluster("image", imageOf(checkout), join(checkout, "dist"), "node", "/app/mapreduce.mjs");
  expected = await undisturbedParts();
}, 600_000);

afterAll(() => installChart());

it.each([
  ["plain", () => installChart(VALUES)],
  ["reused", () => upgradeChart(CHART, ["--reuse-values"])],
])(
  "the release's running and suspended jobs finish after an upgrade with %s values",
  async (name, upgrade) => {
    await installChart(VALUES, join(release, CHART));
    const running = await submitGated(space, `${name}-running`);
    const suspended = await submitGated(space, `${name}-suspended`);
    await Promise.all([running.advance(2), suspended.advance(2)]);
    await suspended.job.patch({ suspend: true });
    await expect.poll(suspended.job.pods).toEqual([]);

    await upgrade();
    const operatorImages = (await operatorPods()).map(({ spec }) => spec.containers[0].image);
    expect(new Set(operatorImages)).toEqual(new Set([imageOf(".")]));
    expect(await running.job.status()).toMatchObject({
      phase: "Running",
      runtime: { image: imageOf(release) },
    });
    expect(await suspended.job.phase()).toBe("Suspended");

    await suspended.job.patch({ suspend: false });
    for (const { open } of [running, suspended]) open();
    for (const { job } of [running, suspended]) {
      const status = await job.succeeded();
      expect(status).toMatchObject({ runtime: { losses: 0 }, map: { failed: 0 }, reduce: { failed: 0 } });
      expect(job.out.parts()).toEqual(expected);
    }
  },
);
