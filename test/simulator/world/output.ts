import type { JournalEntry } from "../../../appmaster/core/events.ts";
import type { Progress } from "../../../platform/protocol/control.ts";
import type { StagedPart } from "../../../platform/protocol/task.ts";

/** What a part was made of: for each map that went into it, the digest of the output that was read. */
export type Provenance = ReadonlyMap<number, number>;

/** One job's output folder. The real commit has crash tests of its own, so here it is two atomic steps. */
export class Output {
  /** By epoch. */
  readonly journals: JournalEntry[][] = [];
  /** By handle. */
  readonly staged = new Map<string, Provenance>();
  record: { parts: StagedPart[]; progress: Progress } | undefined;
  isPublished = false;

  journalOf(epoch: number): JournalEntry[] {
    this.journals[epoch] ??= [];
    return this.journals[epoch];
  }
}
