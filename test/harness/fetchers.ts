/** Many reducers' shuffles at once, in one process. They check each segment's checksum, and keep no bytes. */
import type { ShuffleCompression } from "../../api/spec/shuffle.ts";
import type { Link } from "../../worker/attempt/link.ts";
import { type Counts, zeroCounts } from "../../worker/engine/counts.ts";
import { Block } from "../../worker/engine/encoding/block.ts";
import type { Segment } from "../../worker/engine/merge/segment.ts";
import { ProgressMeter } from "../../worker/engine/progress.ts";
import type { ReadyOutput } from "../../worker/shuffle/fetch-plan.ts";
import { Fetcher } from "../../worker/shuffle/fetcher.ts";
import { SegmentStore } from "../../worker/shuffle/segment-store.ts";
import type { SegmentHeader } from "../../worker/shuffle/wire.ts";

const NO_MEMORY = Block.allocate(0);

export interface Crowd {
  fetchers: number;
  /** The fetchers take these in turn. */
  partitions: number;
  outputs: ReadyOutput[];
  token: string;
  compression: ShuffleCompression;
}

/** Returns the sums of the fetchers' counters. */
export async function fetchAtOnce({
  fetchers,
  partitions,
  outputs,
  token,
  compression,
}: Crowd): Promise<Counts> {
  const workspace = { folder: "", counts: zeroCounts(), progress: new ProgressMeter() };
  const link: Link = {
    token,
    pod: "",
    outputsFolder: "",
    subscribe: (listener) => listener(outputs),
    report: () => {},
    reportWait: () => {},
    endShuffle: () => {},
    reportIntake: () => {},
    askPermits: () => Promise.reject(new Error("a reducer makes no calls of map")),
  };
  const fetch = (number: number): Promise<unknown> => {
    const task = { maps: outputs.length, partition: number % partitions, compression };
    return new Fetcher(task, link, new DiscardingStore(NO_MEMORY, ""), workspace).run();
  };
  await Promise.all(Array.from({ length: fetchers }, (_, number) => fetch(number)));
  return workspace.counts;
}

class DiscardingStore extends SegmentStore {
  override reserve({ sizeBytes }: SegmentHeader): Segment {
    return { block: NO_MEMORY, offset: 0, sizeBytes };
  }

  override write(): void {}
}
