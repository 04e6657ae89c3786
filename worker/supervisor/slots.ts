import { mkdirSync, rmSync } from "node:fs";
import { open, rm } from "node:fs/promises";
import { join } from "node:path";
import { DEFAULT_SORT_BUFFER_BYTES } from "../../api/defaults.ts";
import { codeOf } from "../../api/job-error.ts";
import { pagePath } from "../../platform/pages.ts";
import type { JobConfig } from "../../platform/protocol/config.ts";
import type { CopyOrder, MapOutput } from "../../platform/protocol/heartbeat.ts";
import { COPY_PAGE_BYTES } from "../shuffle/wire.ts";
import type { Executor, Launch } from "./executor.ts";
import { memoryBudget, memoryLimit } from "./memory-budget.ts";
import { outputsFolderIn, Slot, type SlotSetup } from "./slot.ts";

/** A pod's slots, of which it has as many as it has ever run attempts at once. */
export class Slots implements Executor {
  readonly #setup: SlotSetup;
  readonly #limitBytes = memoryLimit();
  #slots: Slot[];

  constructor(setup: SlotSetup) {
    this.#setup = setup;
    for (const folder of [outputsFolderIn(setup.scratch), join(setup.scratch, "tmp")])
      mkdirSync(folder, { recursive: true, mode: 0o700 });
    // Started now, so that its child boots while the worker looks for its AppMaster.
    this.#slots = [new Slot(setup, memoryBudget(this.#limitBytes, DEFAULT_SORT_BUFFER_BYTES, 1))];
  }

  start(launch: Launch): void {
    const { sortBufferBytes, tasksPerPod } = launch.group;
    const shares = tasksPerPod[launch.assignment.attempt.role];
    const budget = memoryBudget(this.#limitBytes, sortBufferBytes, shares);
    // An idle child keeps its memory, which a budget for fewer tasks has given away.
    const unfit = this.#slots.filter((slot) => slot.attempt === undefined && !slot.hasBudget(budget));
    for (const slot of unfit) void slot.close();
    this.#slots = this.#slots.filter((slot) => !unfit.includes(slot));
    const free = this.#slots.find(({ attempt }) => attempt === undefined) ?? new Slot(this.#setup, budget);
    if (!this.#slots.includes(free)) this.#slots.push(free);
    free.start(launch);
  }

  kill(attempt: string): void {
    this.#slotOf(attempt)?.kill();
  }

  announce(attempt: string, outputs: MapOutput[]): void {
    if (outputs.length > 0) this.#slotOf(attempt)?.announce(outputs);
  }

  drop(attempt: string): void {
    const { outputs, scratch, log } = this.#setup;
    outputs.delete(attempt);
    rm(join(outputsFolderIn(scratch), attempt), { force: true }).catch((error: unknown) =>
      log.warn({ err: error }, "could not remove an output"),
    );
  }

  async copy({ attempt, stem }: CopyOrder, job: JobConfig, isWanted: () => boolean): Promise<void> {
    const { storageResolver } = await import("../../storage/resolve.ts");
    const storage = storageResolver(job.inputs, job.output)(job.output.path);
    const path = join(outputsFolderIn(this.#setup.scratch), attempt);
    let page = 0;
    for await (const bytes of pagesOf(path)) {
      if (!isWanted()) throw new Error("the copy is no longer wanted");
      await storage.write(pagePath(stem, page++), bytes);
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.#slots.map((slot) => slot.close()));
    rmSync(this.#setup.scratch, { recursive: true, force: true, maxRetries: 3 });
  }

  #slotOf(attempt: string): Slot | undefined {
    return this.#slots.find((slot) => slot.attempt === attempt);
  }
}

/** A file that is gone has no pages. Whoever reads the copy then finds it damaged, and the part is made again. */
async function* pagesOf(path: string): AsyncGenerator<Buffer> {
  const file = await open(path).catch((error: unknown) => {
    if (codeOf(error) !== "ENOENT") throw error;
  });
  if (!file) return;
  try {
    const buffer = Buffer.allocUnsafeSlow(COPY_PAGE_BYTES);
    for (let { bytesRead } = await file.read(buffer); bytesRead > 0; { bytesRead } = await file.read(buffer))
      yield buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}
