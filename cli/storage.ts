import { WATCHED_OUTAGE_SECONDS } from "../api/limits.ts";
import { systemClock } from "../platform/clock.ts";
import { patient } from "../storage/outage/patient.ts";
import { OutageWaiter } from "../storage/outage/waiter.ts";
import { type Place, storageResolver } from "../storage/resolve.ts";
import type { Storage, StorageResolver } from "../storage/storage.ts";
import { asPlainText } from "./terminal/progress-display.ts";

/** The storages of a job's paths, as a command uses them: it waits out a short outage, and says so once. */
export function storagesOf(inputs: readonly Place[], output: Place): StorageResolver {
  const storageFor = storageResolver(inputs, output);
  let hasTold = false;
  const waiter = new OutageWaiter(systemClock, (wait) => {
    if (wait && !hasTold) console.error(asPlainText(`Waiting for the storage. ${wait.cause}`));
    hasTold = wait !== undefined;
  });
  waiter.limitMs = 1000 * WATCHED_OUTAGE_SECONDS;
  return (path, input) => patient(storageFor(path, input), waiter);
}

export function storageOf(place: Place): Storage {
  return storagesOf([], place)(place.path);
}
