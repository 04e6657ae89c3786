import { JobError } from "../api/job-error.ts";
import type { Storage } from "../storage/storage.ts";

/** For a call about one file, and for one that may be about a million. */
const FILE_MINUTES = 5;
const FOLDER_MINUTES = 60;

/** The same storage, where a call that hangs fails the job. Work of many calls may take as long as it needs. */
export function withDeadlines(storage: Storage): Storage {
  const locate = storage.locate?.bind(storage);
  return {
    stat: (path) => within(FILE_MINUTES, `look at ${path}`, storage.stat(path)),
    list: (folder) => within(FOLDER_MINUTES, `list ${folder}`, storage.list(folder)),
    locate: locate && ((path) => within(FILE_MINUTES, `look at ${path}`, locate(path))),
    canonical: (path) => within(FILE_MINUTES, `look at ${path}`, storage.canonical(path)),
    open: (file, position) => within(FILE_MINUTES, `open ${file.path}`, storage.open(file, position)),
    read: (path) => within(FILE_MINUTES, `read ${path}`, storage.read(path)),
    write: (path, content) => within(FILE_MINUTES, `write ${path}`, storage.write(path, content)),
    create: (path, content) => within(FILE_MINUTES, `write ${path}`, storage.create(path, content)),
    makeFolder: (path) => within(FILE_MINUTES, `make ${path}`, storage.makeFolder(path)),
    remove: (path) => within(FOLDER_MINUTES, `remove ${path}`, storage.remove(path)),
    removeIfEmpty: (folder) => within(FILE_MINUTES, `remove ${folder}`, storage.removeIfEmpty(folder)),
    stage: async (output, staging, name) => {
      const what = `write ${name} in ${staging}`;
      const sink = await within(FILE_MINUTES, what, storage.stage(output, staging, name));
      return { write: (bytes) => sink.write(bytes), close: () => within(FILE_MINUTES, what, sink.close()) };
    },
    canPublish: (output, part) =>
      within(FILE_MINUTES, `look at ${part.name} in ${output}`, storage.canPublish(output, part)),
    publish: (output, parts) =>
      within(FOLDER_MINUTES, `move files into ${output}`, storage.publish(output, parts)),
    withdraw: (file, staging) => within(FILE_MINUTES, `remove ${file.path}`, storage.withdraw(file, staging)),
  };
}

function within<Result>(minutes: number, what: string, call: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      const advice = "Check the volume or its server, and run the job again.";
      reject(
        new JobError("StorageFailed", `The storage did not ${what} within ${minutes} minutes. ${advice}`),
      );
    }, minutes * 60_000);
    call.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
