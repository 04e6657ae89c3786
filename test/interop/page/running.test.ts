/** The page in Chromium, on jobs that are held in the middle of their work. */
import { expect, it } from "vitest";
import { part, shoot, textAt, textOf, useBrowser } from "../../harness/browser.ts";
import { startJob } from "../../harness/command.ts";
import { Folder } from "../../harness/folder.ts";
import { addressOf, serve } from "../../harness/page.ts";

const GATE = `
  import { existsSync } from "node:fs";
  async function gate(ctx, name) {
    while (!existsSync(ctx.params.folder + "/" + name)) await new Promise((resolve) => setTimeout(resolve, 50));
  }`;

const open = useBrowser();

async function startWithPage(spec, files, pageOptions?) {
  const folder = Folder.temporary();
  const job = startJob({ ...spec, params: { folder: folder.path } }, { folder, files, args: ["--ui"] });
  return { job, folder, page: await open(await addressOf(job), pageOptions) };
}

/** Waits until the page has drawn a newer answer. */
async function refreshed(page) {
  const clock = () => page.locator(".tile", { hasText: "Time from" }).innerText();
  const before = await clock();
  await expect.poll(clock).not.toBe(before);
}

const focused = (page) => page.evaluate(() => document.activeElement.textContent);

it("names a skewed reducer while it runs, keeps the focus, and tells of the job's end by SIGTERM", async () => {
  const module = `${GATE}
    export const map = (line, ctx) => ctx.emit(line % 10 ? "hot" : line, 1);
    export async function reduce(key, values, ctx) {
      let taken = 0;
      for (const _ of values) {
        if (++taken !== 1500) continue;
        console.log("\\x1b[31mhalf\\x1b[0m way");
        await gate(ctx, "never");
      }
    }`;
  const lines = Array.from({ length: 4000 }, (_, i) => `${i}\n`).join("");
  const spec = { module, reduce: { tasks: 8, speculative: false } };
  const { job, page } = await startWithPage(spec, { in: lines }, { mayBeRefused: true });
  await expect.poll(textAt(page, ".tiles")).toMatch(/7 of 8\s+\d+%, 1 running/);
  await expect
    .poll(textOf(page, "Reducers"))
    .toMatch(/Skew: reduce \d has not finished, .* Hot key: "hot" with at least 1,024 records/);
  const [, task] = /reduce (\d) has not/.exec(await textOf(page, "Reducers")());
  const name = `reduce ${task}, attempt 0`;
  await shoot(page, "skewed");

  await page.getByLabel("Kind of attempt").selectOption("Running");
  await page.getByRole("button", { name: "Records" }).press("Enter");
  await refreshed(page);
  expect(await focused(page)).toBe("Records");
  await page.keyboard.press("Tab");
  await refreshed(page);
  expect(await focused(page)).toBe(name);
  await page.keyboard.press("Enter");
  await expect.poll(textAt(page, "dialog")).toContain("The end of its log so far\nhalf way\n");
  await refreshed(page);
  expect(await focused(page)).toBe("Close");
  await page.keyboard.press("Enter");
  await expect.poll(() => focused(page)).toBe(name);

  await page.getByRole("button", { name }).hover();
  await page.mouse.down();
  await page.waitForResponse(/jobs\/job/);
  await page.mouse.up();
  await expect.poll(textAt(page, "dialog")).toContain(name);

  job.child.kill("SIGTERM");
  expect((await job.done).code).toBe(143);
  // On a machine so busy that the page misses the last answer, it must still not claim that the job runs.
  await expect.poll(() => page.title()).toMatch(/^test: (Failed|Unknown) /);
  const stored = await open(await serve([job.out.path]));
  await expect.poll(textAt(stored, "main")).toMatch(/test Failed.*Cancelled/s);
  await stored.getByRole("button", { name }).click();
  await expect.poll(textAt(stored, "dialog")).toMatch(/killed.*half way/s);
});

it("counts and tells apart the failures of a sample, and does not stay on Running when its command is gone", async () => {
  const module = `${GATE}
    export async function map(line, ctx) {
      if (ctx.task.attempt < 2) throw new Error("HTTP " + line + " from the service");
      await gate(ctx, "go");
      ctx.emit(line);
    }`;
  const map = { speculative: false, maxAttempts: 3, tasksPerPod: 2 };
  const spec = {
    module,
    input: [{ path: "in", linesPerSplit: 1 }],
    sort: { total: true },
    map,
    // So many reducers want a sample of three tasks.
    reduce: { tasks: 12 },
  };
  const { job, page } = await startWithPage(spec, { in: "401\n404\n503\n" }, { mayBeRefused: true });
  await expect.poll(textAt(page, ".tiles")).toMatch(/Failed attempts\s+6\s/);
  await expect
    .poll(() => page.getByRole("status").innerText())
    .toBe("The workers are sampling the map's keys for sort.total.");
  const kinds = part(page, "Failures").locator("summary");
  expect((await kinds.allInnerTexts()).sort()).toEqual(
    [401, 404, 503].map((code) => expect.stringMatching(`HTTP ${code} from the service.* 2 times, on`)),
  );
  await kinds.first().click();
  await refreshed(page);
  expect(await part(page, "Failures").locator("details[open]").count()).toBe(2);
  await shoot(page, "sample");

  job.child.kill("SIGKILL");
  await expect.poll(() => page.title()).toBe("test: Unknown · MapReduce");
  await expect
    .poll(() => page.getByRole("alert").innerText())
    .toContain("The command that served this page has ended");
  await expect.poll(job.processes).toEqual([]);
});
