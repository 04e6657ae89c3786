/** The page in Chromium, on finished jobs and on one that it follows to its end. */
import { expect, it } from "vitest";
import { shortenReport } from "../../../platform/report/shorten.ts";
import { findColour, part, shoot, textAt, textOf, useBrowser } from "../../harness/browser.ts";
import { startJob } from "../../harness/command.ts";
import { Folder } from "../../harness/folder.ts";
import { addressOf, serve } from "../../harness/page.ts";
import { HOT_REDUCER, largeReport, STRAGGLER } from "../../harness/reports.ts";

const MARKUP = '<img src=x onerror="alert(1)">';

const open = useBrowser();

function outputWith(...reports) {
  const files = reports.map((report) => [`_history/${report.uid}/report.json`, JSON.stringify(report)]);
  return Folder.temporary(Object.fromEntries(files));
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
  await expect.poll(textOf(page, "Failures")).toContain(`The end of its log\n${MARKUP} 1`);
  await page.getByLabel("Kind of attempt").selectOption("Running");
  await page.getByRole("button", { name: "map 3, attempt 0" }).focus();
  await shoot(page, "running");

  folder.write({ go: "" });
  await expect.poll(() => page.title()).toBe("test: Succeeded · MapReduce");
  // It no longer passes the filter, but it has the focus.
  await expect
    .poll(() => page.locator("tr:focus-within").innerText())
    .toMatch(/map 3, attempt 0\s+succeeded/);
  await page.getByLabel("Kind of attempt").selectOption("Retries");
  await expect.poll(textOf(page, "Attempts")).toMatch(/1–1 of 1.*map 1, attempt 1/s);
  expect(await textOf(page, "Attempts")()).not.toContain("map 3");
  await expect
    .poll(textOf(page, "Reducers"))
    .toMatch(/Skew: reduce \d took .* Hot key: "hot" with 7,200 records/);
  await expect.poll(textOf(page, "Counters")).toContain(`${MARKUP}\t4`);
  const { x, y } = await findColour(page, "failed");
  await page.mouse.click(x, y);
  await expect.poll(textAt(page, "dialog")).toContain(`Error: ${MARKUP}`);
  await page.getByRole("button", { name: "Attempt 1: succeeded" }).click();
  await expect.poll(textAt(page, "dialog")).toContain(`${MARKUP} 1`);
  expect(await page.locator("main img").count()).toBe(0);
  await shoot(page, "attempt");

  // The page may still be asking, and a question to a command that has ended would count as its fault.
  await page.close();
  await expect.poll(() => job.said.stderr).toContain("The page stays open.");
  job.child.kill("SIGINT");
  expect((await job.done).code).toBe(0);
});

it("lists an output's jobs, and finds the few that matter among 100,000 tasks, in light and dark", async () => {
  const full = largeReport();
  const failure = { reason: "TaskFailed", message: MARKUP };
  const short = shortenReport({ ...full, name: "shortened", uid: "short", phase: "Failed", failure });
  const page = await open(await serve([outputWith(full, short).path]));
  await expect.poll(() => page.locator("main").innerText()).toMatch(/2 jobs in .*large.*100,000 \/ 100,000/s);
  await shoot(page, "list");

  await page.getByRole("link", { name: "large" }).click();
  await expect.poll(textOf(page, "Attempts")).toContain("1–15 of 102,012");
  await expect.poll(textOf(page, "Reducers")).toContain(`Skew: reduce ${HOT_REDUCER} took 8.4 GiB`);
  expect(await page.locator("*").count()).toBeLessThan(1000);
  const backup = await findColour(page, "backup");
  await page.mouse.move(backup.x, backup.y);
  await expect.poll(textAt(page, ".tip")).toContain(`map ${STRAGGLER}, attempt 1`);
  await shoot(page, "large");
  await page.mouse.down();
  await page.mouse.move(backup.x + 200, backup.y - 12);
  await page.mouse.up();
  await expect.poll(textOf(page, "Timeline")).toMatch(/\d+ of 500 pods/);
  await page.getByLabel("Search attempts").fill("last words of 9974");
  await expect.poll(textOf(page, "Attempts")).toMatch(/1–1 of 1.*bad row in 9974/s);
  await shoot(page, "zoomed");

  await page.goBack();
  await page.getByRole("link", { name: "shortened" }).click();
  await expect.poll(() => page.locator("main").innerText()).toMatch(/leaves out 101,9\d\d attempts/);
  await expect.poll(textOf(page, "Failures")).toMatch(/11 times.*last words of/s);
  await page.emulateMedia({ colorScheme: "dark" });
  expect((await findColour(page, "backup")).wanted).not.toBe(backup.wanted);
  await shoot(page, "dark");
});

it("finds a task or a file among 2,000 maps, and keeps the reader's choices in its address", async () => {
  const counters = Array.from({ length: 300 }, (_, i) => ["user", `counter ${i}`, i === 123 ? 4e-7 : i]);
  const report = { ...largeReport({ maps: 2000, reducers: 4, pods: 40 }), counters };
  const address = await serve([outputWith(report, { ...report, name: "other", uid: "other" }).path]);
  const page = await open(address, { mayBeRefused: true });
  await page.getByLabel("Filter jobs").fill("large");
  await page.getByRole("link", { name: "large" }).click();
  for (const search of ["map 7", "map-7", "page-7.txt", "note-7.txt"]) {
    await page.getByLabel("Search attempts").fill(search);
    await expect.poll(textOf(page, "Attempts"), { message: search }).toMatch(/1–1 of 1.*map 7, attempt 0/s);
  }
  await page.getByLabel("Filter counters").fill("counter 123");
  expect(await part(page, "Counters").locator("tbody").allInnerTexts()).toEqual(["counter 123\t4e-7"]);

  await page.getByRole("application").press("+");
  await expect.poll(textOf(page, "Timeline")).toContain("20 of 40 pods");
  await page.keyboard.press("0");
  await expect.poll(textOf(page, "Timeline")).toMatch(/\n40 pods/);

  await page.getByRole("button", { name: "map 7, attempt 0" }).click();
  await page.reload();
  await expect.poll(textAt(page, "dialog")).toMatch(/map 7, attempt 0.*read 7/s);
  await page.keyboard.press("Escape");
  await expect.poll(() => page.url()).not.toContain("attempt=");
  await expect.poll(() => page.getByLabel("Search attempts").inputValue()).toBe("note-7.txt");
  await page.goBack();
  await expect.poll(() => page.getByLabel("Filter jobs").inputValue()).toBe("large");
  await expect.poll(() => page.locator("tbody tr").count()).toBe(1);

  await page.goto(new URL("#/missing", address).href);
  await expect.poll(textAt(page, "main")).toMatch(/^There is no job missing in \S+$/);
});

it("fits 375 px, and shows a released report's slow backup as a backup", async () => {
  const long = "long".repeat(15);
  const { skew, ...report } = largeReport({ maps: 5000, reducers: 20, pods: 8 });
  const attempts = report.attempts.map((attempt) =>
    attempt.isBackup ? { ...attempt, isStraggler: true, input: `/data/${long.repeat(3)}` } : attempt,
  );
  const address = await serve([outputWith({ ...report, attempts, name: long, output: `/${long}` }).path]);
  const page = await open(address);
  const width = () => page.evaluate(() => document.documentElement.scrollWidth);
  await page.setViewportSize({ width: 375, height: 700 });
  // The slow map, and the hot reducer.
  await expect.poll(textAt(page, ".tiles")).toMatch(/Stragglers\s+2\s+1 backup, 1 won/);
  await expect.poll(textOf(page, "Reducers")).toContain(`Skew: reduce ${HOT_REDUCER} took 8.4 GiB`);
  const backup = await findColour(page, "backup");
  await page.mouse.move(backup.x, backup.y);
  await expect.poll(textAt(page, ".tip")).toContain(long);
  expect(await width()).toBe(375);
  await shoot(page, "narrow");
  await page.mouse.click(backup.x, backup.y);
  expect(await page.getByRole("dialog").evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
  await shoot(page, "narrow-attempt");
  await page.goto(new URL("#/", address).href);
  await page.getByRole("link", { name: long }).waitFor();
  expect(await width()).toBe(375);
  await shoot(page, "narrow-list");
});
