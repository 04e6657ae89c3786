import { randomUUID } from "node:crypto";
import { symlinkSync, utimesSync } from "node:fs";
import { it } from "vitest";
import { mapreduce } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";
import { GATE, startProbed, until } from "../harness/probe.ts";

const files = { "in/1": "a\n", "in/2": "b\n" };
const HELD = {
  module: `${GATE} export const map = (line, ctx) => ctx.emit(line, 1); export const cleanup = (ctx) => gate(ctx, "end");`,
  reduce: { tasks: 0 },
};

/** With a kubeconfig that does not exist, so that no cluster is asked. */
function clean(folder, ...args) {
  return mapreduce(["clean", "--kubeconfig", folder.at("no-kubeconfig"), ...args], { cwd: folder.path });
}

it.concurrent("keeps the staging of a run that goes on, whatever the flags say", async ({ expect }) => {
  const job = await startProbed(HELD, { files });
  await job.reach("end");
  const [uid] = job.out.sub("_temporary").names();
  const { code, stdout } = await clean(job.folder, "out", "--abandoned", uid);
  expect([code, stdout]).toEqual([
    0,
    `Kept ${job.out.at("_temporary", uid)}: the local run of test goes on, as process ${job.child.pid}\n`,
  ]);
  job.open("end");
  expect([(await job.done).code, job.out.lines()]).toEqual([0, ["a\t1", "b\t1"]]);
});

it.concurrent("removes the staging of a run whose processes were all killed, but not in a dry run", async ({
  expect,
}) => {
  const job = await startProbed(HELD, { files });
  await job.reach("end");
  // The AppMaster would tidy up if it saw its command die.
  job.child.kill("SIGSTOP");
  for (const { pid } of job.pods()) process.kill(pid, "SIGKILL");
  job.child.kill("SIGKILL");
  await until(() => job.processes().length === 0, job.said);
  const left = job.out.files();
  expect(left).toContainEqual(expect.stringMatching(/^_temporary.*plan.json/));

  const dryRun = async () => (await clean(job.folder, "out", "--dry-run")).stdout;
  await expect.poll(dryRun).toMatch(/^Would remove .*: the local run of test has ended\n$/);
  expect(job.out.files()).toEqual(left);
  expect((await clean(job.folder, "out")).stdout).toMatch(/^Removed .*has ended\n$/);
  expect(job.out.names()).toEqual([]);
  expect((await clean(job.folder, "out")).stdout).toContain("nothing to clean");
});

it.concurrent("keeps what it cannot judge until a flag names it, and never what is not a job's", async ({
  expect,
}) => {
  const [uid, linked] = [randomUUID(), randomUUID()];
  const elsewhere = Folder.temporary({ [`_temporary/${uid}/plan.json`]: "" });
  const others = { "days/1/_temporary/0/spark": "", "days/1/part-00000": "a\n" };
  const folder = Folder.temporary({ ...others, [`days/1/_temporary/${uid}/owner.json`]: "{" });
  symlinkSync(elsewhere.path, folder.at("days/2"));
  symlinkSync(elsewhere.at("_temporary"), folder.at("days/_temporary"));
  symlinkSync(elsewhere.path, folder.at("days/1/_temporary", linked));

  const first = await clean(folder, "days");
  expect(first.stdout).toContain(`${uid}: the cluster cannot be asked about its job.`);
  expect(first.stdout).toMatch(new RegExp(`If you know that none does, add: --abandoned ${uid}\n$`));
  const mistyped = await clean(folder, "days", "--abandoned", uid, "--abandoned", "typo");
  expect([mistyped.code, mistyped.stderr]).toEqual([1, expect.stringContaining("has no such staging")]);
  expect(folder.has(`days/1/_temporary/${uid}`)).toBe(true);

  await clean(folder, "days", ...[uid, linked, "0"].flatMap((id) => ["--abandoned", id]));
  expect(folder.sub("days/1/_temporary").names()).toEqual(["0", linked].sort());
  expect([...Object.keys(others).map((name) => folder.has(name)), elsewhere.files().length]).toEqual([
    true,
    true,
    1,
  ]);
});

it.concurrent("removes history only on request, and only the old", async ({ expect }) => {
  const [old, recent] = [randomUUID(), randomUUID()];
  const folder = Folder.temporary(
    Object.fromEntries([old, recent].map((uid) => [`_history/${uid}/report.json`, ""])),
  );
  const longAgo = new Date(Date.now() - 31 * 86_400_000);
  for (const name of [old, `${old}/report.json`, recent])
    utimesSync(folder.at("_history", name), longAgo, longAgo);

  await clean(folder, ".");
  expect(folder.sub("_history").names()).toHaveLength(2);
  expect((await clean(folder, ".", "--history-older-than", "30")).stderr).toContain("such as 30d");
  await clean(folder, ".", "--history-older-than", "30d");
  expect(folder.sub("_history").names()).toEqual([recent]);
  expect((await clean(folder, "missing")).stderr).toContain("There is no folder");
});
