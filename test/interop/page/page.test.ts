/** The page in Chromium. With SCREENSHOTS set to a folder, it leaves a picture of each view there. */
import { join } from "node:path";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { shortenReport } from "../../../platform/report/shorten.ts";
import { startJob } from "../../harness/command.ts";
import { Folder } from "../../harness/folder.ts";
import { addressOf, serve } from "../../harness/page.ts";
import { HOT_REDUCER, largeReport, STRAGGLER } from "../../harness/reports.ts";
import { CHROMIUM } from "../tools.ts";

const MARKUP = '<img src=x onerror="alert(1)">';

let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: CHROMIUM });
});
afterAll(() => browser.close());

/** The test fails if the page throws, breaks its own policy, or asks anything of another server. */
async function open(address: URL) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  const faults: string[] = [];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(address.origin) || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(address.href);
  return page;
}

const part = (page: Page, name: string) =>
  page.locator("section", { has: page.getByRole("heading", { name, exact: true }) });
const textOf = (page: Page, name: string) => () => part(page, name).innerText();

async function shoot(page: Page, name: string) {
  const folder = process.env.SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), fullPage: true });
}

/** The middle of where the timeline has one of its colours, on the screen. */
async function findColour(page: Page, name: string) {
  const found = await page.waitForFunction((name) => {
    const canvas = document.querySelector(".timeline canvas");
    const wanted = getComputedStyle(canvas).getPropertyValue(`--${name}`);
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const rgb = Number.parseInt(wanted.slice(1), 16);
    for (let i = 0; i < data.length; i += 4) {
      if (((data[i] << 16) | (data[i + 1] << 8) | data[i + 2]) !== rgb) continue;
      const { left, top } = canvas.getBoundingClientRect();
      return { x: left + ((i / 4) % width) + 1, y: top + Math.floor(i / 4 / width) + 1, wanted };
    }
  }, name);
  return found.jsonValue();
}

it("follows a running job to its end, and shows what the user wrote as text", async () => {
  const folder = Folder.temporary();
  const module = `
    import { existsSync } from "node:fs";
    export async function map(line, ctx) {
      console.log(${JSON.stringify(MARKUP)}, line);
      ctx.count(${JSON.stringify(MARKUP)});
      if (line === "1" && ctx.task.attempt === 0) throw new Error(${JSON.stringify(MARKUP)});
      while (line === "3" && !existsSync(ctx.params.go)) await new Promise((resolve) => setTimeout(resolve, 50));
      for (let i = 0; i < 2000; i++) ctx.emit(i % 10 ? "hot" : String(i), "x".repeat(50));
    }`;
  const spec = {
    module,
    params: { go: folder.at("go") },
    input: [{ path: "in", linesPerSplit: 1 }],
    map: { speculative: false },
    reduce: { tasks: 4 },
  };
  const job = startJob(spec, { folder, files: { in: "0\n1\n2\n3\n" }, args: ["--ui"] });
  const page = await open(await addressOf(job));
  await expect.poll(() => page.locator(".tiles").innerText()).toMatch(/3 of 4\s+\d+%, 1 running/);
  expect(await textOf(page, "Failures")()).toContain(`The end of its log\n${MARKUP} 1`);
  await page.getByLabel("Kind of attempt").selectOption("Retries");
  await shoot(page, "running");

  folder.write({ go: "" });
  await expect.poll(() => page.title()).toBe("test: Succeeded · MapReduce");
  expect(await textOf(page, "Attempts")()).toMatch(/1–1 of 1.*map 1, attempt 1/s);
  expect(await textOf(page, "Bytes per reducer")()).toMatch(/Skew: reduce \d got/);
  expect(await textOf(page, "Counters")()).toContain(`${MARKUP}\t4`);
  const { x, y } = await findColour(page, "failed");
  await page.mouse.click(x, y);
  expect(await page.getByRole("dialog").innerText()).toContain(`Error: ${MARKUP}`);
  await page.getByRole("button", { name: "Attempt 1: succeeded" }).click();
  expect(await page.getByRole("dialog").innerText()).toContain(`${MARKUP} 1`);
  expect(await page.locator("main img").count()).toBe(0);
  await shoot(page, "attempt");

  job.child.kill("SIGINT");
  expect((await job.done).code).toBe(0);
});

it("lists an output's jobs, and finds the few that matter among 100,000 tasks, in light and dark", async () => {
  const full = largeReport();
  const failure = { reason: "TaskFailed", message: MARKUP };
  const short = shortenReport({ ...full, name: "shortened", uid: "short", phase: "Failed", failure });
  const files = {
    "_history/a/report.json": JSON.stringify(full),
    "_history/b/report.json": JSON.stringify(short),
  };
  const page = await open(await serve([Folder.temporary(files).path]));
  await expect.poll(() => page.locator("main").innerText()).toMatch(/2 jobs in .*large.*100,000 \/ 100,000/s);
  await shoot(page, "list");

  await page.getByRole("link", { name: "large" }).click();
  await expect.poll(textOf(page, "Attempts")).toContain("1–15 of 102,012");
  expect(await textOf(page, "Bytes per reducer")()).toContain(`Skew: reduce ${HOT_REDUCER} got 8.4 GiB`);
  expect(await page.locator("*").count()).toBeLessThan(1000);
  const backup = await findColour(page, "backup");
  await page.mouse.move(backup.x, backup.y);
  expect(await page.getByRole("tooltip").innerText()).toContain(`map ${STRAGGLER}, attempt 1`);
  await shoot(page, "large");
  await page.mouse.down();
  await page.mouse.move(backup.x + 200, backup.y - 12);
  await page.mouse.up();
  expect(await textOf(page, "Timeline")()).toMatch(/\d+ of 500 pods/);
  await page.getByLabel("Search attempts").fill("last words of 9974");
  expect(await textOf(page, "Attempts")()).toMatch(/1–1 of 1.*bad row in 9974/s);
  await shoot(page, "zoomed");

  await page.goBack();
  await page.getByRole("link", { name: "shortened" }).click();
  await expect.poll(() => page.locator("main").innerText()).toMatch(/leaves out 101,9\d\d attempts/);
  expect(await textOf(page, "Failures")()).toMatch(/11 times.*last words of/s);
  await page.emulateMedia({ colorScheme: "dark" });
  expect((await findColour(page, "backup")).wanted).not.toBe(backup.wanted);
  await shoot(page, "dark");
});
