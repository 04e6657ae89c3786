import { systemClock } from "../../platform/clock.ts";
import type { JobConfig } from "../../platform/protocol/config.ts";
import { patient } from "../../storage/outage/patient.ts";
import { OutageWaiter } from "../../storage/outage/waiter.ts";
import { storageResolver } from "../../storage/resolve.ts";
import type { StorageResolver } from "../../storage/storage.ts";
import type { ProgressMeter } from "../engine/progress.ts";
import type { Link } from "./link.ts";

/** An attempt waits where it stands while a storage is away. That is not hanging, since the operator bounds the wait. */
export function storageOfAttempt(
  { inputs, output, checkpoint }: JobConfig,
  progress: ProgressMeter,
  link: Link,
): StorageResolver {
  const storageFor = storageResolver(inputs, output, checkpoint);
  const waiter = new OutageWaiter(systemClock, (wait) => {
    progress.beat();
    link.reportWait(wait);
  });
  return (path, input) => patient(storageFor(path, input), waiter);
}
