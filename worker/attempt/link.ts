import type { FetchTrouble, Intake, MapOutput } from "../../platform/protocol/heartbeat.ts";
import type { PermitRequest, Permits } from "../../platform/protocol/permits.ts";
import type { StorageWait } from "../../platform/storage-wait.ts";

/** An attempt's line to other pods and, through its supervisor, to its AppMaster. */
export interface Link {
  token: string;
  /** The name of the attempt's own pod, and the folder of the outputs that it serves. */
  pod: string;
  outputsFolder: string;
  /** Calls the listener with the map outputs known so far, and again with each later piece of news. */
  subscribe(listener: (outputs: readonly MapOutput[]) => void): void;
  /** Says what stands in the way of fetching, or that nothing does. */
  report(trouble: FetchTrouble | undefined): void;
  endShuffle(): void;
  reportIntake(intake: Intake): void;
  /** One question at a time. */
  askPermits(request: PermitRequest): Promise<Permits>;
  /** Says that the attempt waits for a storage, or that it no longer does. */
  reportWait(wait: StorageWait | undefined): void;
}
