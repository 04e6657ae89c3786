/** The page in Chromium, for someone who may edit one namespace and nothing else. */
import { expect, it } from "vitest";
import { part, shoot, textAt, textOf, useBrowser } from "../harness/browser.ts";
import { mapreduce } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";
import { serve } from "../harness/page.ts";
import { Namespace } from "./namespace.ts";

/** Their logs are more than a ConfigMap's report has room for, since JSON needs six bytes for a control character. */
const MAPS = 30;
const MODULE = `
  import { existsSync } from "node:fs";
  export function map(line, ctx) {
    console.log(String.fromCharCode(1).repeat(3900), "chatter of", line);
    ctx.emit(line, 1);
  }
  export async function setup(ctx) {
    if (ctx.role !== "reduce") return;
    console.log("at the gate");
    while (!existsSync("/data/go")) await new Promise((resolve) => setTimeout(resolve, 50));
  }`;

const space = new Namespace("page");
const open = useBrowser();

it("follows a schedule's run to its end, and fetches its full report through a pod", async () => {
  await space.addEditor("editor");
  const env = { KUBECONFIG: Folder.temporary({ config: await space.kubeconfigOf("editor") }).at("config") };
  space.data.write({ in: Array.from({ length: MAPS }, (_, i) => `line-${i}\n`).join("") });
  const { spec } = space.manifest("nightly", {
    input: [{ path: "/data/in", linesPerSplit: 1 }],
    module: MODULE,
    map: { maxPods: 1, speculative: false },
    reduce: { tasks: 1, speculative: false },
  });
  await space.apply({
    apiVersion: "mapreduce.dev/v1alpha1",
    kind: "MapReduceCronJob",
    metadata: { name: "nightly" },
    spec: { schedule: "0 2 * * *", suspend: true, jobTemplate: { spec } },
  });
  const backfill = mapreduce(["backfill", "nightly", "--from", "2026-03-02", "--to", "2026-03-02"], { env });

  const page = await open(await serve([], { env }));
  await expect.poll(textOf(page, "Schedules")).toMatch(/nightly\s+Suspended\s+0 2 \* \* \* UTC/);
  const run = part(page, "Schedules").getByRole("link", { name: /^nightly-.*: / });
  await run.waitFor();
  await shoot(page, "schedules");
  await run.click();
  await page.getByLabel("Kind of attempt").selectOption("Reduces", { timeout: 180_000 });
  await page.getByRole("button", { name: "reduce 0, attempt 0" }).click({ timeout: 180_000 });
  await expect.poll(textAt(page, "dialog")).toContain("The end of its log so far\nat the gate");
  await page.keyboard.press("Escape");

  space.data.write({ go: "" });
  await expect.poll(() => page.title()).toMatch(/^nightly-.*: Succeeded/);
  expect((await backfill).code).toBe(0);
  await expect.poll(textAt(page, "main")).toMatch(/Schedule nightly.*leaves out \d+ logs.*from submission/s);
  await shoot(page, "cluster");
  await page.getByLabel("Kind of attempt").selectOption("Maps");
  await page.getByLabel("Search attempts").fill("chatter of");
  expect(await textOf(page, "Attempts")()).not.toContain(`of ${MAPS}`);
  await page.getByRole("button", { name: "Fetch the full report" }).click();
  await expect.poll(textOf(page, "Attempts")).toContain(`1–15 of ${MAPS}`);
  expect(await textAt(page, "main")()).not.toContain("leaves out");
  await expect
    .poll(async () => (await space.get("pods", "--selector", "mapreduce.dev/transfer")).items)
    .toEqual([]);

  const [{ metadata }] = (await space.get("mrj")).items;
  const { stdout } = await mapreduce(["status", metadata.name], { env });
  expect(stdout).toMatch(/Timing: +The duration counts from planning\. From submission, it is \d/);
});
