/** Jobs without processes: they plan, stage and commit as real ones do, through the Storage interface alone. */

import { expect } from "vitest";
import { decideCommit } from "../../appmaster/output/commit.ts";
import { finishCommit } from "../../appmaster/output/finish-commit.ts";
import type { Overwrite } from "../../appmaster/output/inspect.ts";
import { Output } from "../../appmaster/output/layout.ts";
import { listInputs } from "../../appmaster/preflight/inputs.ts";
import { makePlan } from "../../appmaster/preflight/make-plan.ts";
import { openStaging } from "../../appmaster/staging.ts";
import { isHidden, joinPath, type Storage } from "../../storage/storage.ts";
import { type Around, intercept, type StorageCall } from "./intercept.ts";

/** A storage, and the path of an empty folder in it. */
export type MakePlace = () => Promise<{ storage: Storage; path: string }>;
export type Result = Record<string, string>;

const idle = { total: 0, running: 0, succeeded: 0, failed: 0, percent: 100 };
const progress = { map: idle, reduce: idle, counters: [], warnings: [] };

export function resultOf(job: string, parts: number): Result {
  return Object.fromEntries(Array.from({ length: parts }, (_, i) => [`part-0000${i}`, `${job} ${i}\n`]));
}

export class Scene {
  readonly storage: Storage;
  readonly output: Output;
  readonly #input: string;

  readonly #path: string;

  constructor(storage: Storage, path: string, output = "out") {
    this.storage = storage;
    this.#path = path;
    this.output = new Output(storage, joinPath(path, output));
    this.#input = joinPath(path, "in");
  }

  /** With `old`, an earlier job has committed that result. */
  static async open(makePlace: MakePlace, old?: Result) {
    const { storage, path } = await makePlace();
    const scene = new Scene(storage, path);
    await storage.write(scene.#input, "x\n");
    if (old) await (await scene.stage("old", old, false)).commit();
    return scene;
  }

  /** The same storage, with one of this output's folders as the output. */
  inside(folder: string) {
    return new Scene(this.storage, this.#path, `out/${folder}`);
  }

  plan(overwrite: Overwrite, input = this.#input) {
    const leave = overwrite === "partitions" ? { overwritePartitions: true } : { overwrite };
    const spec = { input: [{ path: input }], output: { path: this.output.path, ...leave } };
    return makePlan({ spec, output: this.output, storageFor: () => this.storage, nowMs: Date.now() });
  }

  /** A job whose tasks are all done. Each call of its `commit` is one of its AppMasters. */
  async stage(jobUid: string, result: Result, overwrite: Overwrite = true) {
    const { storage, output } = this;
    const { baseCommit } = await openStaging(output, jobUid, 1, () => this.plan(overwrite));
    const parts = await Promise.all(
      Object.entries(result).map(async ([name, text], i) => {
        const sink = await storage.stage(output.path, output.staging(jobUid, 1, `attempt-${i}`), name);
        sink.write(Buffer.from(text));
        return sink.close();
      }),
    );
    const request = { jobUid, baseCommit, overwrite, parts, progress };
    return {
      commit: async (around?: Around) => {
        const reached = around ? new Output(intercept(storage, around), output.path) : output;
        await finishCommit(reached, await decideCommit(reached, request));
      },
    };
  }

  /** The names of the files that another job would take as its input. */
  async readAsInput() {
    const spec = { input: [{ path: this.output.path }], output: { path: `${this.output.path}-next` } };
    const { files } = await listInputs(spec, () => this.storage, false);
    return files.map(({ path }) => path.slice(this.output.path.length + 1));
  }

  /** What a reader finds: the visible files, and the commit that `_SUCCESS` names. */
  async look() {
    const { storage, output } = this;
    const entries = await storage.list(output.path);
    const files: Result = {};
    const visible = entries.filter(({ name }) => !isHidden(name));
    for (const { name, path, kind } of visible) {
      if (kind === "file") files[name] = String(await storage.read(path));
      else
        for (const child of await storage.list(path))
          visible.push({ ...child, name: `${name}/${child.name}` });
    }
    const marker = await storage.read(output.marker);
    const hidden = entries.map(({ name }) => name).filter(isHidden);
    return { files, commit: marker && JSON.parse(String(marker)).commit, hidden: hidden.sort() };
  }

  async expectWhole(files: Result, commit: number, when?: string) {
    expect(await this.look(), when).toEqual({ files, commit, hidden: ["_SUCCESS", "_commits"] });
  }

  /** What holds at every moment. `results` are those of commit 1, 2 and so on. */
  async expectSound(results: Result[], when: string) {
    const { files, commit } = await this.look();
    const recorded = (await this.storage.list(this.output.commits)).filter(({ name }) => !isHidden(name));
    if (commit !== undefined) expect(files, when).toEqual(results[commit - 1]);
    for (const [name, text] of Object.entries(files)) {
      expect(
        results.slice(0, recorded.length).map((result) => result[name]),
        when,
      ).toContain(text);
    }
  }
}

/** Puts an AppMaster to sleep just before one call, or returns undefined if its commit ends without it. */
export async function sleepAt(
  run: (around: Around) => Promise<unknown>,
  matches: (call: StorageCall) => boolean,
) {
  let [wake, fallAsleep, hasSlept] = [() => {}, (_label: string) => {}, false];
  const asleep = new Promise<string>((resolve) => {
    fallAsleep = resolve;
  });
  const done = run(async (call, proceed) => {
    if (!hasSlept && matches(call)) {
      hasSlept = true;
      await new Promise<void>((resolve) => {
        wake = resolve;
        fallAsleep(`call ${call.index}, ${call.label}`);
      });
    }
    return proceed();
  });
  const when = await Promise.race([asleep, done.then(() => undefined)]);
  if (when === undefined) return undefined;
  const finish = () => {
    wake();
    return done;
  };
  return { when, finish };
}
