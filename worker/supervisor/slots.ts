import { mkdirSync, rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { DEFAULT_SORT_BUFFER_BYTES } from "../../api/defaults.ts";
import { pagePath } from "../../platform/pages.ts";
import type { JobConfig } from "../../platform/protocol/config.ts";
import type { CopyOrder, MapOutput } from "../../platform/protocol/heartbeat.ts";
import type { CheckpointFolder } from "../../storage/checkpoint-folder.ts";
import type { Storage } from "../../storage/storage.ts";
import { draftOf } from "../checkpoint/draft.ts";
import type { Executor, Launch } from "./executor.ts";
import { pagesOf } from "./file-pages.ts";
import { memoryBudget, memoryLimit } from "./memory-budget.ts";
import { outputsFolderIn, Slot, type SlotSetup } from "./slot.ts";
import { uploadDraft } from "./upload-draft.ts";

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
    const { outputs, scratch } = this.#setup;
    outputs.delete(attempt);
    this.#remove(join(outputsFolderIn(scratch), attempt));
  }

  async copy({ attempt, stem }: CopyOrder, job: JobConfig, isWanted: () => boolean): Promise<void> {
    const storage = await this.storageOf(job, job.output.path);
    const path = join(outputsFolderIn(this.#setup.scratch), attempt);
    let page = 0;
    for await (const bytes of pagesOf(path)) {
      if (!isWanted()) throw new Error("the copy is no longer wanted");
      await storage.write(pagePath(stem, page++), bytes);
    }
  }

  async storageOf({ inputs, output, checkpoint }: JobConfig, path: string): Promise<Storage> {
    const { storageResolver } = await import("../../storage/resolve.ts");
    return storageResolver(inputs, output, checkpoint)(path);
  }

  upload(attempt: string, name: string, folder: CheckpointFolder, isWanted: () => boolean): Promise<void> {
    return uploadDraft(draftOf(outputsFolderIn(this.#setup.scratch), attempt), name, folder, isWanted);
  }

  dropDraft(attempt: string): void {
    this.#remove(draftOf(outputsFolderIn(this.#setup.scratch), attempt).folder);
  }

  async halt(): Promise<void> {
    await Promise.all(this.#slots.map((slot) => slot.close()));
  }

  async close(): Promise<void> {
    rmSync(this.#setup.scratch, { recursive: true, force: true, maxRetries: 3 });
  }

  #remove(path: string): void {
    rm(path, { recursive: true, force: true }).catch((error: unknown) =>
      this.#setup.log.warn({ err: error }, "could not remove an output"),
    );
  }

  #slotOf(attempt: string): Slot | undefined {
    return this.#slots.find((slot) => slot.attempt === attempt);
  }
}
