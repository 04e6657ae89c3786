/** The page in Chromium, on the runs of one output in S3. */
import { CreateBucketCommand, S3Client } from "@aws-sdk/client-s3";
import { expect, it } from "vitest";
import { S3Storage } from "../../../storage/s3/s3.ts";
import { findColour, part, shoot, textAt, textOf, useBrowser } from "../../harness/browser.ts";
import { runJob, succeed } from "../../harness/command.ts";
import { serve } from "../../harness/page.ts";
import { startMinio } from "./servers.ts";

const endpoint = await startMinio();
const open = useBrowser();

const MODULE = `
  export const split = { map: (line, ctx) => ctx.emit(line, 1) };
  export const shrink = {
    map({ key, value }, ctx) {
      ctx.count("delta", value / 100);
      ctx.emit(key, value / 100);
    },
  };`;

it("tells runs apart, and shows steps, a loop's curve, what a checkpoint spared and the warnings", async () => {
  const client = new S3Client({ endpoint, region: "us-east-1", forcePathStyle: true });
  await client.send(new CreateBucketCommand({ Bucket: "pages" }));
  const storage = new S3Storage({ endpoint });
  await storage.write("s3://pages/in", "a\n");
  const spec = {
    input: [{ path: "s3://pages/in", s3: { endpoint } }],
    output: { path: "s3://pages/out", s3: { endpoint }, overwrite: true },
    checkpoint: { keep: true },
    module: MODULE,
    reduce: { tasks: 1 },
    steps: [{ name: "split" }, { name: "shrink", repeat: { while: "delta", above: 1e-9, maxRounds: 4 } }],
  };
  await succeed(spec);
  await succeed(spec);
  expect((await runJob({ ...spec, module: "export const split = {" })).code).toBe(1);
  await storage.makeFolder("s3://pages/out/_history/torn");
  await storage.write("s3://pages/out/_history/torn/report.json", '{"version":1,"na');

  const page = await open(await serve(["s3://pages/out"], { env: { AWS_ENDPOINT_URL: endpoint } }));
  await expect
    .poll(textAt(page, "main"))
    .toMatch(/3 jobs in .*A job is left out\. \S+torn\/report.json .* damaged/s);
  const rows = page.locator("tbody tr");
  expect(await rows.locator(".badges").allTextContents()).toEqual([
    "Failed",
    "Succeededin the output1 warning",
    "Succeeded1 warning",
  ]);
  expect(new Set(await rows.locator("td:nth-child(2)").allInnerTexts()).size).toBe(3);
  await shoot(page, "runs");

  await rows.nth(1).getByRole("link").click();
  await expect.poll(textOf(page, "Steps")).toMatch(/split\s+Succeeded\s+1\s.*shrink\s+Succeeded\s+4\s/s);
  await expect
    .poll(textAt(page, "main"))
    .toContain("Warning: The loop that ends in the step shrink stopped after its 4 rounds");
  await expect.poll(textOf(page, "Checkpoint")).toMatch(/It spared 10 of 10 tasks.*Maps of shrink\s+4 of 4/s);
  const loop = part(page, "delta in each round of shrink");
  const { x, y } = await findColour(page, "link", ".loop canvas");
  await page.mouse.move(x, y);
  await expect.poll(textAt(page, ".tip")).toBe("Round 0: 0.01");
  await shoot(page, "steps");
  await loop.getByText("Each round", { exact: true }).click();
  await expect
    .poll(() => loop.locator("td.number").allInnerTexts())
    .toEqual(["0.01", "1e-4", "1e-6", "1e-8"]);

  await page.goBack();
  await expect.poll(textAt(page, "main")).toContain("3 jobs in");
  await rows.first().getByRole("link").click();
  await expect.poll(textAt(page, "main")).toMatch(/test Failed.*InvalidModule/s);
});
