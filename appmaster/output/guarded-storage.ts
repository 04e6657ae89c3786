/** The storage as an AppMaster uses it: no call hangs for ever, and its errors are told apart from bugs of ours. */
import { codeOf, JobError, messageOf } from "../../api/job-error.ts";
import type { Clock } from "../../platform/clock.ts";
import { type RetryPolicy, withRetry } from "../../platform/retry.ts";
import type { Storage } from "../../storage/storage.ts";

/** For a call about one file, and for one that may be about a million. */
const FILE_MINUTES = 5;
const FOLDER_MINUTES = 60;
const DENIED = ["EACCES", "EPERM", "EROFS"];

/** A call to a storage failed, and may work if it is made again. */
export class StorageError extends JobError {
  constructor(message: string) {
    super("StorageFailed", message);
  }
}

const RETRIES: RetryPolicy = {
  firstMs: 100,
  longestMs: 3200,
  tries: 7,
  isPassing: (error) => error instanceof StorageError,
};

/** Runs work on a guarded storage until it succeeds or has failed for some seconds. The work must be safe to repeat. */
export function withStorageRetry<Result>(clock: Clock, work: () => Promise<Result>): Promise<Result> {
  return withRetry(clock, RETRIES, work);
}

/** Work of many calls may take as long as it needs, since each call has its own deadline. */
export function guarded(storage: Storage, clock: Clock): Storage {
  const file = <Result>(what: string, call: Promise<Result>): Promise<Result> =>
    within(clock, FILE_MINUTES, what, call);
  const folder = <Result>(what: string, call: Promise<Result>): Promise<Result> =>
    within(clock, FOLDER_MINUTES, what, call);
  const locate = storage.locate?.bind(storage);
  return {
    stat: (path) => file(`look at ${path}`, storage.stat(path)),
    list: (path) => folder(`list ${path}`, storage.list(path)),
    locate: locate && ((path) => file(`look at ${path}`, locate(path))),
    canonical: (path) => file(`look at ${path}`, storage.canonical(path)),
    open: async (version, position) => {
      const what = `read ${version.path}`;
      const source = await file(`open ${version.path}`, storage.open(version, position));
      return { read: (target) => file(what, source.read(target)), close: () => file(what, source.close()) };
    },
    read: (path) => file(`read ${path}`, storage.read(path)),
    write: (path, content) => file(`write ${path}`, storage.write(path, content)),
    create: (path, content) => file(`write ${path}`, storage.create(path, content)),
    makeFolder: (path) => file(`make ${path}`, storage.makeFolder(path)),
    remove: (path) => folder(`remove ${path}`, storage.remove(path)),
    removeIfEmpty: (path) => file(`remove ${path}`, storage.removeIfEmpty(path)),
    stage: async (output, staging, name) => {
      const what = `write ${name} in ${staging}`;
      const sink = await file(what, storage.stage(output, staging, name));
      const write = (bytes: Uint8Array): void => {
        try {
          sink.write(bytes);
        } catch (error) {
          throw asJobError(error);
        }
      };
      return { write, close: () => file(what, sink.close()) };
    },
    canPublish: (output, part) => file(`look at ${part.name} in ${output}`, storage.canPublish(output, part)),
    publish: (output, parts) => folder(`move files into ${output}`, storage.publish(output, parts)),
    withdraw: (version, staging) => file(`remove ${version.path}`, storage.withdraw(version, staging)),
  };
}

function within<Result>(clock: Clock, minutes: number, what: string, call: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = clock.after(minutes * 60_000, () => {
      const advice = "Check the volume or its server, and run the job again.";
      reject(
        new JobError("StorageFailed", `The storage did not ${what} within ${minutes} minutes. ${advice}`),
      );
    });
    call.then(resolve, (error: unknown) => reject(asJobError(error))).then(() => timer.cancel());
  });
}

function asJobError(error: unknown): JobError {
  if (error instanceof JobError) return error;
  if (!DENIED.includes(codeOf(error) ?? "")) return new StorageError(messageOf(error));
  const advice =
    "The job's user must be able to read its input, and to write and make hard links in its output.";
  return new JobError("StorageFailed", `${messageOf(error)}. ${advice}`);
}
