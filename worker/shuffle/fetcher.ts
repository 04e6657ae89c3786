import type { ShuffleCompression } from "../../api/spec/shuffle.ts";
import type { Link } from "../attempt/link.ts";
import { Checksum } from "../engine/checksum.ts";
import { Block } from "../engine/encoding/block.ts";
import type { Segment } from "../engine/merge/segment.ts";
import type { Workspace } from "../engine/workspace.ts";
import { asTransferError, ChunkReader, TransferError } from "./chunk-reader.ts";
import { ChunkSweeper } from "./chunk-sweeper.ts";
import { askHost } from "./client.ts";
import { unpacking } from "./compression.ts";
import { type Batch, type FetchEnding, FetchPlan, type ReadyOutput } from "./fetch-plan.ts";
import type { SegmentStore } from "./segment-store.ts";
import { HEADER_BYTES, readHeader, SHUFFLE_PATH, type ShuffleRequest } from "./wire.ts";

const PARALLEL_FETCHES = 5;
const RETRY_CHECK_MS = 250;
/** The share of a reducer's progress that the shuffle stands for, as in Hadoop. */
export const SHUFFLE_SHARE = 1 / 3;

const sweeper = new ChunkSweeper();

export interface Fetched {
  /** In the order of their maps. */
  segments: Segment[];
  digest: number;
}

/** Collects one partition of every map's output, from several workers at once. */
export class Fetcher {
  readonly #maps: number;
  readonly #partition: number;
  readonly #compression: ShuffleCompression;
  readonly #link: Link;
  readonly #store: SegmentStore;
  readonly #workspace: Workspace;
  readonly #plan: FetchPlan;
  readonly #segments: (Segment | undefined)[];
  readonly #abort = new AbortController();
  #active = 0;
  #wake = (): void => {};
  #fault: { error: unknown } | undefined;

  constructor(
    task: { maps: number; partition: number; compression: ShuffleCompression },
    link: Link,
    store: SegmentStore,
    workspace: Workspace,
  ) {
    this.#maps = task.maps;
    this.#partition = task.partition;
    this.#compression = task.compression;
    this.#link = link;
    this.#store = store;
    this.#workspace = workspace;
    this.#plan = new FetchPlan(task.maps, task.partition);
    this.#segments = new Array(task.maps);
  }

  async run(): Promise<Fetched> {
    this.#link.subscribe((outputs) => {
      for (const output of outputs) this.#plan.learn(output);
      this.#wake();
    });
    const timer = setInterval(() => this.#wake(), RETRY_CHECK_MS);
    let reported = JSON.stringify(this.#plan.trouble);
    while (this.#plan.remaining > 0 && !this.#fault) {
      this.#startFetches();
      // Waiting for maps is not hanging: the AppMaster bounds that wait.
      this.#workspace.progress.reach(SHUFFLE_SHARE * (1 - this.#plan.remaining / this.#maps));
      const trouble = this.#plan.trouble;
      if (JSON.stringify(trouble) !== reported) this.#link.report(trouble);
      reported = JSON.stringify(trouble);
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    clearInterval(timer);
    this.#abort.abort();
    if (this.#fault) throw this.#fault.error;
    this.#link.endShuffle();
    return { segments: this.#segments.filter((segment) => segment !== undefined), digest: this.#plan.digest };
  }

  #startFetches(): void {
    while (this.#active < PARALLEL_FETCHES) {
      const batch = this.#plan.take(Date.now());
      if (!batch) return;
      this.#active++;
      void this.#attempt(batch);
    }
  }

  async #attempt(batch: Batch): Promise<void> {
    let ending: FetchEnding = "failed";
    try {
      ending = await this.#fetch(batch);
    } catch (error) {
      if (!(error instanceof TransferError)) this.#fault ??= { error };
      else if (!this.#abort.signal.aborted) this.#workspace.counts.FAILED_SHUFFLE++;
    }
    this.#plan.release(batch.pod, ending, Date.now());
    this.#active--;
    this.#wake();
  }

  async #fetch({ url, outputs }: Batch): Promise<FetchEnding> {
    const body: ShuffleRequest = {
      partition: this.#partition,
      attempts: outputs.map(({ attempt }) => attempt),
      compression: this.#compression,
    };
    const details = { token: this.#link.token, body, signal: this.#abort.signal };
    const reply = await askHost({ url: url + SHUFFLE_PATH, ...details }).catch(asTransferError);
    if (!reply) return "busy";
    const reader = new ChunkReader(unpacking(this.#compression, reply));
    for (const output of outputs) this.#keep(output, await this.#receive(reader));
    await reader.finish();
    return "answered";
  }

  /** Undefined if the segment is missing or fails its checksum. */
  async #receive(reader: ChunkReader): Promise<Segment | undefined> {
    const headerBytes = Buffer.allocUnsafe(HEADER_BYTES);
    await reader.read(HEADER_BYTES, (piece, at) => piece.copy(headerBytes, at));
    const header = readHeader(headerBytes);
    if (!header) return undefined;
    this.#abort.signal.throwIfAborted();
    const segment = this.#store.reserve(header);
    const checksum = new Checksum();
    await reader.read(header.sizeBytes, (piece, at) => {
      // Once the shuffle is over, the store's memory may be another attempt's.
      this.#abort.signal.throwIfAborted();
      checksum.add(new Block(piece), 0, piece.length);
      this.#store.write(segment, at, piece);
      sweeper.add(piece.length);
    });
    return checksum.value === header.checksum ? segment : undefined;
  }

  #keep(output: ReadyOutput, segment: Segment | undefined): void {
    const { counts } = this.#workspace;
    if (!segment) {
      counts.FAILED_SHUFFLE++;
      this.#plan.damaged(output);
    } else if (this.#plan.fetched(output)) {
      this.#segments[output.map] = segment;
      counts.SHUFFLED_MAPS++;
      counts.REDUCE_SHUFFLE_BYTES += segment.sizeBytes;
    }
  }
}
