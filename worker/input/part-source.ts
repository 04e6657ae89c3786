/** The bytes of one part of an earlier step's result: from this pod's disk, from another pod, or from a copy. */
import { closeSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { AttemptError, codeOf } from "../../api/job-error.ts";
import { sleep, systemClock } from "../../platform/clock.ts";
import { COPY_PAGE_BYTES, pagePath } from "../../platform/pages.ts";
import type { PartPiece } from "../../platform/protocol/task.ts";
import { backoffMs } from "../../platform/retry.ts";
import type { Source, Storage } from "../../storage/storage.ts";
import type { Attempt } from "../attempt/attempt.ts";
import { askHost } from "../shuffle/client.ts";
import { FETCH_BACKOFF, PART_PAGE_BYTES, PART_PATH, type PartRequest } from "../shuffle/wire.ts";

const BEAT_MS = 250;

/** A page that is missing has no bytes. */
type PageReader = (page: number) => Promise<Uint8Array | undefined>;

export function partOpener(
  attempt: Attempt,
  { location, output }: PartPiece,
): (position: number) => Promise<Source> {
  if ("copy" in location) {
    const { output: jobOutput, checkpoint } = attempt.config;
    const storage: Storage = attempt.storageFor(
      (location.isStored && checkpoint ? checkpoint : jobOutput).path,
    );
    return paged(COPY_PAGE_BYTES, (page) => storage.read(pagePath(location.copy, page)));
  }
  if (location.pod === attempt.link.pod)
    return async (position) => onDisk(join(attempt.link.outputsFolder, output.attempt), position);
  return paged(PART_PAGE_BYTES, (page) => fetchPage(attempt, location, { attempt: output.attempt, page }));
}

/**
 * Tells the AppMaster that a part is missing or damaged, and never returns. The fault is not this task's, and code
 * that could catch an error here could go on without the records. The AppMaster ends the attempt.
 */
export function reportDamage(attempt: Attempt, { location, output }: PartPiece): Promise<never> {
  attempt.link.report({ unreachable: [], damaged: [{ ...output, isCopy: "copy" in location }] });
  return whileWaiting(attempt, new Promise<never>(() => {}));
}

function onDisk(path: string, start: number): Source {
  let fd: number;
  try {
    fd = openSync(path, "r");
  } catch (error) {
    throw codeOf(error) === "ENOENT" ? new AttemptError("the part is gone") : error;
  }
  let position = start;
  const read = async (target: Uint8Array): Promise<number> => {
    const count = readSync(fd, target, 0, target.length, position);
    position += count;
    return count;
  };
  return { read, close: async () => closeSync(fd) };
}

/** The last page is kept from one opening to the next, so that a small part costs one request. */
function paged(pageBytes: number, readPage: PageReader): (position: number) => Promise<Source> {
  let held: { page: number; bytes: Uint8Array | undefined } | undefined;
  return async (start) => {
    let position = start;
    const read = async (target: Uint8Array): Promise<number> => {
      const page = Math.floor(position / pageBytes);
      if (held?.page !== page) held = { page, bytes: await readPage(page) };
      const from = position - page * pageBytes;
      const bytes = held.bytes?.subarray(from, from + target.length) ?? new Uint8Array();
      target.set(bytes);
      position += bytes.length;
      return bytes.length;
    };
    return { read, close: async () => {} };
  };
}

/** Tries until it works. The AppMaster hears of each failure, and ends the attempt if the pod is gone. */
async function fetchPage(
  attempt: Attempt,
  { pod, url }: { pod: string; url: string },
  body: PartRequest,
): Promise<Buffer> {
  const { link, counts } = attempt;
  const request = { url: url + PART_PATH, token: link.token, body };
  const fetch = async (): Promise<Buffer> => {
    for (;;) {
      const reply = await askHost(request);
      if (reply) return buffer(reply);
    }
  };
  for (let failures = 0; ; ) {
    const bytes = await whileWaiting(attempt, fetch()).catch(() => undefined);
    if (bytes) {
      if (failures > 0) link.report(undefined);
      return bytes;
    }
    counts.FAILED_SHUFFLE++;
    link.report({ unreachable: [{ pod, failures: ++failures }], damaged: [] });
    await whileWaiting(attempt, sleep(systemClock, backoffMs(FETCH_BACKOFF, failures)));
  }
}

/** Waiting for another pod is not hanging: the AppMaster bounds that wait. */
function whileWaiting<Result>({ progress }: Attempt, wait: Promise<Result>): Promise<Result> {
  const timer = setInterval(() => progress.beat(), BEAT_MS);
  return wait.finally(() => clearInterval(timer));
}
