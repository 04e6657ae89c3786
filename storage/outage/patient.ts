import type { StagedPart } from "../../platform/protocol/task.ts";
import type { PlannedFile, Sink, Source, Storage } from "../storage.ts";
import { asOutage, LostWrite, Outage } from "./outage.ts";
import type { OutageWaiter, StorageCall, Work } from "./waiter.ts";

/** A call is repeated whole, so a large one would never end on a server that fails one request in a thousand. */
const PARTS_PER_CALL = 256;

/** Says what an error that is no outage means to the program. */
export type Explain = (error: unknown) => unknown;

/** A storage whose calls wait while it is away, and then go on where they were. */
export function patient(
  storage: Storage,
  waiter: OutageWaiter,
  explain: Explain = (error) => error,
): Storage {
  const calls = new PatientCalls(waiter, explain);
  const locate = storage.locate?.bind(storage);
  return {
    stat: (path) => calls.file(`look at ${path}`, () => storage.stat(path)),
    list: (path) => calls.folder(`list ${path}`, () => storage.list(path)),
    locate: locate && ((path) => calls.file(`look at ${path}`, () => locate(path))),
    canonical: (path) => calls.file(`look at ${path}`, () => storage.canonical(path)),
    open: (file, position) => calls.open(storage, file, position),
    read: (path) => calls.file(`read ${path}`, () => storage.read(path)),
    write: (path, ...rest) => calls.file(`write ${path}`, () => storage.write(path, ...rest)),
    create: (path, content) => calls.file(`write ${path}`, () => storage.create(path, content)),
    makeFolder: (path) => calls.file(`make ${path}`, () => storage.makeFolder(path)),
    remove: (path) => calls.folder(`remove ${path}`, () => storage.remove(path)),
    removeIfEmpty: (path) => calls.file(`remove ${path}`, () => storage.removeIfEmpty(path)),
    stage: (output, staging, name) =>
      calls.stage(`write ${name} in ${output}`, () => storage.stage(output, staging, name)),
    canPublish: (output, part) =>
      calls.file(`look at ${part.name} in ${output}`, () => storage.canPublish(output, part)),
    publish: async (output, parts, onProgress) => {
      for (let start = 0; start < parts.length; start += PARTS_PER_CALL) {
        const some = parts.slice(start, start + PARTS_PER_CALL);
        await calls.inSteps(`move files into ${output}`, (onStep) =>
          storage.publish(output, some, () => {
            onStep();
            onProgress?.();
          }),
        );
      }
    },
    withdraw: (file, staging) => calls.file(`remove ${file.path}`, () => storage.withdraw(file, staging)),
  };
}

class PatientCalls {
  readonly #waiter: OutageWaiter;
  readonly #explain: Explain;

  constructor(waiter: OutageWaiter, explain: Explain) {
    this.#waiter = waiter;
    this.#explain = explain;
  }

  file<Result>(what: string, work: () => Promise<Result>): Promise<Result> {
    return this.#outlast({ what, scope: "file" }, work);
  }

  folder<Result>(what: string, work: () => Promise<Result>): Promise<Result> {
    return this.#outlast({ what, scope: "folder" }, work);
  }

  /** A slow storage that answers each step is not away, however long the whole call takes. */
  inSteps(what: string, work: (onStep: () => void) => Promise<void>): Promise<void> {
    return this.#outlast({ what, scope: "file" }, (onStep) => {
      let steps = 0;
      return work(() => onStep(++steps));
    });
  }

  /** A source that has failed is opened again, at the first byte that it has not given. */
  async open(storage: Storage, file: PlannedFile, start: number): Promise<Source> {
    const what = `read ${file.path}`;
    let position = start;
    let source: Source | undefined = await this.file(what, () => storage.open(file, position));

    const read = async (target: Uint8Array): Promise<number> => {
      source ??= await storage.open(file, position);
      try {
        const count = await source.read(target);
        position += count;
        return count;
      } catch (error) {
        await source.close().catch(() => {});
        source = undefined;
        throw error;
      }
    };
    // Only an open source can check that the file has not changed.
    const close = async (): Promise<void> => {
      const last = source ?? (await storage.open(file, position));
      source = undefined;
      await last.close();
    };
    return { read: (target) => this.file(what, () => read(target)), close: () => this.file(what, close) };
  }

  /** A volume that fails under a sink may have lost bytes, so that outage is thrown and not waited out. */
  async stage(what: string, start: () => Promise<Sink>): Promise<Sink> {
    const sink = await this.file(what, start);
    const meaningOf = (error: unknown): unknown => {
      const outage = error instanceof Outage ? undefined : asOutage(error, what);
      return outage ? new LostWrite(outage.message) : this.#explain(error);
    };
    const write = (bytes: Uint8Array): void => {
      try {
        sink.write(bytes);
      } catch (error) {
        throw meaningOf(error);
      }
    };
    const close: Sink["close"] = (onProgress) => {
      const closeOnce = (onStep: (reached: number) => void): Promise<StagedPart> =>
        sink.close((sentBytes) => {
          onStep(sentBytes);
          onProgress?.(sentBytes);
        });
      return this.#waiter
        .outlast({ what, scope: "file" }, closeOnce)
        .catch((error: unknown) => Promise.reject(meaningOf(error)));
    };
    return { write, close };
  }

  #outlast<Result>(call: StorageCall, work: Work<Result>): Promise<Result> {
    return this.#waiter.outlast(call, (onStep) =>
      work(onStep).catch((error: unknown) =>
        Promise.reject(asOutage(error, call.what) ?? this.#explain(error)),
      ),
    );
  }
}
