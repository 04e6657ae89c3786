/** What the commit promises, on any storage. */
import { describe, expect, it } from "vitest";
import type { Sink } from "../../storage/storage.ts";
import { type MakePlace, type Result, resultOf, Scene, sleepAt } from "./commit-scene.ts";
import type { Around, StorageCall } from "./intercept.ts";

// The new result has fewer parts than the old, and the later one has the name that the new one removes.
const [OLD, NEW, LATER] = [resultOf("old", 2), resultOf("newer", 1), resultOf("the latest", 2)];
/** No commit makes fewer calls, so a loop that ends sooner has not tried them. */
const FEWEST = { call: 15, change: 7 };

/** Where faults strike. Trying each call takes a server too long, and only changes differ between storages. */
export type Step = keyof typeof FEWEST;
type Matcher = (call: StorageCall) => boolean;

export function commitSuite(makePlace: MakePlace, step: Step) {
  describe.concurrent.each([
    ["into a new output", undefined],
    ["with overwrite", OLD],
  ])("a commit %s", (_, old) => {
    it.each([
      // Dying before one change is the same as dying after the last.
      ...(step === "call" ? [["before", "successor"]] : []),
      ["after", "successor"],
      ["after", "next job"],
    ])(`that dies %s any ${step} is finished by the %s`, (moment, heir) =>
      atEach(step, (matches) => dieAt(makePlace, old, matches, moment, heir)),
    );

    it(`wins or loses whole, at whichever ${step} a rival overtakes it`, () =>
      atEach(step, (matches) => overtakeAt(makePlace, old, matches)));

    // A reader decides by names and small files alone, so a server would only take longer to show the same.
    if (step === "call") {
      it("gives a job that reads it a whole result or none, at any call", () =>
        atEach(step, (matches) => readAt(makePlace, old, matches)));
    }
  });

  describe.concurrent("an AppMaster that was cut off", () => {
    it(`does no harm after a later commit, at whichever ${step} it wakes`, () =>
      atEach(step, (matches) => wakeAt(makePlace, matches)));

    it.each(["withdraw _SUCCESS", "publish part-00000", "withdraw part-00001", "publish _SUCCESS"])(
      "and wakes to %s does no harm in the middle of a later commit",
      async (label) => {
        for (const meanwhile of ["withdraw _SUCCESS", "publish part-00000", "stage _SUCCESS"])
          expect(await wakeAt(makePlace, (call) => call.label === label, meanwhile)).toBe(true);
      },
    );

    it("spares the staging of a loser that has planned afresh", async () => {
      const scene = await Scene.open(makePlace);
      await scene.stage("loser", LATER);
      const job = await scene.stage("new", NEW);
      await job.commit();
      const loser = await scene.stage("loser", LATER);
      await job.commit();
      await loser.commit();
      await scene.expectWhole(LATER, 2);
    });
  });

  describe("overwrite", () => spareUsersFiles(makePlace));
  describe("parts in folders", () => partsInFolders(makePlace));
  describe.concurrent("overwritePartitions", () => overwritingPartitions(makePlace, step));
}

async function atEach(step: Step, trial: (matches: Matcher) => Promise<boolean>) {
  const nth =
    (left: number): Matcher =>
    (call) =>
      (step === "call" || call.isChange) && left-- === 0;
  let index = 0;
  while (await trial(nth(index))) index++;
  expect(index).toBeGreaterThanOrEqual(FEWEST[step]);
}

/** Like the trials below, it returns false once the commit has no such call. */
async function dieAt(
  makePlace: MakePlace,
  old: Result | undefined,
  matches: Matcher,
  moment: string,
  heir: string,
) {
  const scene = await Scene.open(makePlace, old);
  const results = old ? [old, NEW] : [NEW];
  await scene.stage("abandoned", {});
  const job = await scene.stage("new", NEW, old !== undefined);
  let when: string | undefined;
  const die: Around = async (call, proceed) => {
    if (when === undefined) {
      if (!matches(call)) return proceed();
      when = `${moment} call ${call.index}, ${call.label}`;
      // A process that dies closes its files.
      if (moment === "after") await ((await proceed()) as Partial<Sink>)?.close?.();
    }
    throw new Error("dead");
  };
  await job.commit(die).catch((error) => expect(error.message).toBe("dead"));
  if (when === undefined) return false;

  await scene.expectSound(results, when);
  const isRecorded = (await scene.storage.stat(scene.output.commit(results.length))) !== undefined;
  if (!isRecorded) expect(await scene.look(), when).toMatchObject({ files: old ?? {}, commit: old && 1 });
  if (heir === "successor") {
    await job.commit();
    await scene.expectWhole(NEW, results.length, when);
    return true;
  }
  // Even a job that is refused finishes what it finds.
  if (isRecorded) {
    await expect(scene.plan(false), when).rejects.toThrow("already exists");
    expect(await scene.look(), when).toMatchObject({ files: NEW, commit: results.length });
  }
  await (await scene.stage("later", LATER)).commit();
  await scene.expectWhole(LATER, results.length + Number(isRecorded), when);
  return true;
}

async function overtakeAt(makePlace: MakePlace, old: Result | undefined, matches: Matcher) {
  const scene = await Scene.open(makePlace, old);
  const number = old ? 2 : 1;
  const job = await scene.stage("new", NEW, old !== undefined);
  const rival = await scene.stage("rival", LATER, old !== undefined);
  const sleeper = await sleepAt(job.commit, matches);
  if (!sleeper) return false;
  const isFirst = (await scene.storage.stat(scene.output.commit(number))) !== undefined;
  const end = (work: Promise<unknown>) => work.then(() => "won", String);
  const ends = [await end(rival.commit()), await end(sleeper.finish())];
  const lost = expect.stringContaining("Another job committed");
  expect(ends, sleeper.when).toEqual(isFirst ? [lost, "won"] : ["won", lost]);
  await scene.expectWhole(isFirst ? NEW : LATER, number, sleeper.when);
  return true;
}

/** Its successor commits, and then a later job does, up to the call `meanwhile` or to its end. */
async function wakeAt(makePlace: MakePlace, matches: Matcher, meanwhile?: string) {
  const scene = await Scene.open(makePlace, OLD);
  const job = await scene.stage("new", NEW);
  const sleeper = await sleepAt(job.commit, matches);
  if (!sleeper) return false;
  await job.commit();
  const later = await sleepAt((await scene.stage("later", LATER)).commit, (call) => call.label === meanwhile);
  expect(later !== undefined).toBe(meanwhile !== undefined);
  const before = await scene.look();
  await sleeper.finish();
  expect(await scene.look(), sleeper.when).toEqual(before);
  await later?.finish();
  await scene.expectWhole(LATER, 3, sleeper.when);
  return true;
}

function partsInFolders(makePlace: MakePlace) {
  const old = { "2023/eu/part-00000": "a\n", "2024/eu/part-00000": "b\n", "2024/us/part-00001": "c\n" };
  const fresh = { "2024/eu/part-00000": "newer\n", "2025/part-00000": "d\n", "part-00000": "e\n" };

  it("replace the old ones, whose folders go with them", async () => {
    const scene = await Scene.open(makePlace, old);
    await expect(scene.plan(false)).rejects.toThrow("already exists");
    await expect(scene.plan(true, scene.output.file("2023"))).rejects.toThrow("is an input");
    await scene.storage.write(scene.output.file("2024/us/notes.txt"), "mine");
    await (await scene.stage("new", fresh)).commit();
    await scene.expectWhole({ ...fresh, "2024/us/notes.txt": "mine" }, 2);
    expect(await scene.storage.stat(scene.output.file("2023"))).toBeUndefined();
  });

  it.each([
    ["2024/eu/part-00007", "No job wrote"],
    ["2025", "both a file and a folder"],
  ])("are refused where a user has put %s", async (name, message) => {
    const scene = await Scene.open(makePlace, old);
    const job = await scene.stage("new", fresh);
    await scene.storage.write(scene.output.file(name), "mine");
    await expect(job.commit()).rejects.toThrow(message);
    expect(await scene.look()).toMatchObject({ files: { ...old, [name]: "mine" }, commit: 1 });
  });
}

function overwritingPartitions(makePlace: MakePlace, step: Step) {
  const kept = { "day=1/part-00000": "kept\n" };
  const old = { ...kept, "day=2/part-00000": "old\n", "day=2/part-00001": "old too\n" };
  const fresh = { "day=2/part-00000": "the newer\n", "day=3/part-00000": "added\n" };
  const later = { "day=4/part-00000": "later\n" };

  it(`that dies after any ${step} is finished by the next job, or has changed nothing`, () =>
    atEach(step, async (matches) => {
      const scene = await Scene.open(makePlace, old);
      const job = await scene.stage("new", fresh, "partitions");
      const sleeper = await sleepAt(job.commit, matches);
      if (!sleeper) return false;
      await scene.expectSound([old, { ...kept, ...fresh }], sleeper.when);
      const isRecorded = (await scene.storage.stat(scene.output.commit(2))) !== undefined;
      await (await scene.stage("later", later, "partitions")).commit();
      const expected = { ...(isRecorded ? { ...kept, ...fresh } : old), ...later };
      // It may also only have been cut off, and wake now.
      const end = await sleeper.finish().then(() => "won", String);
      expect(end, sleeper.when).toMatch(isRecorded ? "won" : "Another job committed");
      await scene.expectWhole(expected, isRecorded ? 3 : 2, sleeper.when);
      return true;
    }));

  it("replaces a day of a table whose days are outputs, and the other way round", async () => {
    const scene = await Scene.open(makePlace);
    for (const day of ["day=1", "day=2"])
      await (await scene.inside(day).stage(day, resultOf(day, 2), false)).commit();
    await expect(scene.plan(false)).rejects.toThrow(
      /all of its 2 folders, from day=1 to day=2.*overwritePartitions/,
    );
    await expect(scene.plan(true)).rejects.toThrow(/day=\d is another job's output.*overwritePartitions/);
    await (await scene.stage("new", fresh, "partitions")).commit();
    await (await scene.inside("day=3").stage("again", resultOf("again", 1))).commit();
    const parts = Object.entries((await scene.look()).files).filter(([name]) => name.includes("/part-"));
    expect(Object.fromEntries(parts)).toEqual({
      "day=1/part-00000": "day=1 0\n",
      "day=1/part-00001": "day=1 1\n",
      "day=2/part-00000": "the newer\n",
      "day=3/part-00000": "again 0\n",
    });
  });

  it.each([
    ["day=2/data_0.parquet", "No job wrote"],
    ["day=3", "both a file and a folder"],
    ["part-00000", "not partitioned as"],
  ])("is refused where a user has put %s", async (name, message) => {
    const scene = await Scene.open(makePlace, old);
    const job = await scene.stage("new", fresh, "partitions");
    await scene.storage.write(scene.output.file(name), "mine");
    await expect(job.commit()).rejects.toThrow(message);
    expect(await scene.look()).toMatchObject({ files: { ...old, [name]: "mine" }, commit: 1 });
  });
}

function spareUsersFiles(makePlace: MakePlace) {
  it("never replaces an input", async () => {
    const scene = await Scene.open(makePlace, OLD);
    for (const input of [scene.output.path, scene.output.file("part-00001"), scene.output.file("part-*")])
      await expect(scene.plan(true, input)).rejects.toThrow("is an input");
    await scene.expectWhole(OLD, 1);
  });

  it("leaves a user's file beside the parts", async () => {
    const scene = await Scene.open(makePlace, OLD);
    await scene.storage.write(scene.output.file("notes.txt"), "mine");
    await (await scene.stage("new", NEW)).commit();
    await scene.expectWhole({ ...NEW, "notes.txt": "mine" }, 2);
  });

  it.each(["part-00000", "part-00007"])("is refused if a user writes %s while the job runs", async (name) => {
    const scene = await Scene.open(makePlace, OLD);
    const job = await scene.stage("new", NEW);
    await scene.storage.write(scene.output.file(name), "mine");
    await expect(job.commit()).rejects.toThrow(`No job wrote ${scene.output.file(name)}`);
    expect(await scene.look()).toMatchObject({ files: { ...OLD, [name]: "mine" }, commit: 1 });
  });

  it("keeps a replaced part that a user edits during the commit", async () => {
    const scene = await Scene.open(makePlace, OLD);
    const job = await scene.stage("new", NEW);
    const sleeper = await sleepAt(job.commit, ({ label }) => label === "withdraw part-00001");
    await scene.storage.write(scene.output.file("part-00001"), "mine");
    await sleeper?.finish();
    await scene.expectWhole({ ...NEW, "part-00001": "mine" }, 2);
  });

  it("removes nothing through staging that is gone", async () => {
    const scene = await Scene.open(makePlace, OLD);
    for (const entry of await scene.storage.list(scene.output.path))
      if (entry.kind === "file") await scene.storage.withdraw(entry, scene.output.staging("old"));
    await scene.expectWhole(OLD, 1);
  });
}

async function readAt(makePlace: MakePlace, old: Result | undefined, matches: Matcher) {
  const scene = await Scene.open(makePlace, old);
  const sleeper = await sleepAt((await scene.stage("new", NEW)).commit, matches);
  if (!sleeper) return false;
  const { files, commit } = await scene.look();
  const isDecided = (await scene.storage.stat(scene.output.commit(old ? 2 : 1))) !== undefined;
  const isWhole = commit === (old ? 1 : 0) + Number(isDecided);
  if (isWhole) expect(await scene.readAsInput(), sleeper.when).toEqual(Object.keys(files).sort());
  else await expect(scene.readAsInput(), sleeper.when).rejects.toThrow(/is unfinished|has not committed/);
  await sleeper.finish();
  return true;
}
