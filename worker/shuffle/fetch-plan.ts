import { crc32 } from "node:zlib";
import { MAX_REPORTED_FETCH_FAILURES } from "../../api/limits.ts";
import { present } from "../../platform/assert.ts";
import { ABANDONED_DIGEST, mix, toggleInDigest } from "../../platform/digest.ts";
import type { FetchTrouble, MapOutput } from "../../platform/protocol/heartbeat.ts";
import { backoffMs } from "../../platform/retry.ts";
import { FETCH_BACKOFF, MAX_OUTPUTS_PER_REQUEST } from "./wire.ts";

export type ReadyOutput = Extract<MapOutput, { state: "ready" }>;

export interface Batch {
  pod: string;
  url: string;
  outputs: ReadyOutput[];
}

/** "busy": the host has too many other readers, and sent nothing. */
export type FetchEnding = "answered" | "busy" | "failed";

interface Host {
  readonly pod: string;
  /** The lowest is asked first. It starts below 1, and grows by 1 whenever the host is too busy. */
  rank: number;
  wanted: Map<number, ReadyOutput>;
  /** A wave has come since it was last asked. */
  isDue: boolean;
  isAsked: boolean;
  /** In a row. A miss is a failure or a busy answer. */
  failures: number;
  misses: number;
  restsUntilMs: number;
}

/** A wave comes with each such share of the maps, or with so many times the number that are still to come. */
const WAVE_SHARE = 1 / 3;
const WAVE_LEAD = 16;

/**
 * What one reducer has fetched, what it should ask of whom next, and what stands in its way. No I/O. It fetches in a few
 * waves, since a request for each map as it finishes would make maps × reducers of them.
 */
export class FetchPlan {
  readonly #partition: number;
  readonly #isFetched: Uint8Array;
  readonly #hosts = new Map<string, Host>();
  readonly #wanted = new Map<number, ReadyOutput>();
  readonly #damaged = new Map<number, string>();
  #sinceWave = 0;
  remaining: number;
  /** Stands for exactly the outputs that were read. */
  digest = 0;

  constructor(maps: number, partition: number) {
    this.#partition = partition;
    this.#isFetched = new Uint8Array(maps);
    this.remaining = maps;
  }

  learn(output: MapOutput): void {
    if (this.#isFetched[output.map]) return;
    this.#forget(output.map);
    if (output.state === "abandoned") this.#settle(output.map, ABANDONED_DIGEST);
    if (output.state !== "ready") return;
    const host = this.#hosts.get(output.pod) ?? {
      pod: output.pod,
      rank: rankOf(output.pod, this.#partition),
      wanted: new Map(),
      isDue: false,
      isAsked: false,
      failures: 0,
      misses: 0,
      restsUntilMs: 0,
    };
    this.#hosts.set(output.pod, host);
    host.wanted.set(output.map, output);
    this.#wanted.set(output.map, output);
    this.#sinceWave++;
  }

  /** All that one free host has for this reducer. Call `release` when the request is over. */
  take(nowMs: number): Batch | undefined {
    this.#startWaveIfDue();
    const host = this.#nextHost(nowMs);
    if (!host) return undefined;
    const outputs: ReadyOutput[] = [];
    for (const output of host.wanted.values()) {
      outputs.push(output);
      if (outputs.length === MAX_OUTPUTS_PER_REQUEST) break;
    }
    host.isDue = outputs.length < host.wanted.size;
    host.isAsked = true;
    return { pod: host.pod, url: present(outputs[0], "a due host's output").url, outputs };
  }

  release(pod: string, ending: FetchEnding, nowMs: number): void {
    const host = this.#hosts.get(pod);
    if (!host) return;
    host.isAsked = false;
    host.isDue ||= ending !== "answered";
    host.failures = ending === "failed" ? host.failures + 1 : 0;
    // A busy host gets a rest too, since thousands who ask again at once would take its time from those it answers.
    host.misses = ending === "answered" ? 0 : host.misses + 1;
    if (host.misses > 0) host.restsUntilMs = nowMs + backoffMs(FETCH_BACKOFF, host.misses);
    if (ending === "busy") host.rank++;
  }

  /** Returns false if another copy of this map came first. */
  fetched(output: ReadyOutput): boolean {
    if (this.#isFetched[output.map]) return false;
    this.#forget(output.map);
    this.#settle(output.map, output.digest);
    return true;
  }

  /** The output is not asked for again until the AppMaster announces this map anew. */
  damaged(output: ReadyOutput): void {
    if (this.#wanted.get(output.map) !== output) return;
    this.#forget(output.map);
    this.#damaged.set(output.map, output.attempt);
  }

  get trouble(): FetchTrouble | undefined {
    const failing = [...this.#hosts].filter(([, host]) => host.failures > 0 && host.wanted.size > 0);
    if (failing.length + this.#damaged.size === 0) return undefined;
    return {
      unreachable: failing
        .slice(0, MAX_REPORTED_FETCH_FAILURES)
        .map(([pod, { failures }]) => ({ pod, failures })),
      damaged: [...this.#damaged]
        .slice(0, MAX_REPORTED_FETCH_FAILURES)
        .map(([index, attempt]) => ({ index, attempt })),
    };
  }

  #nextHost(nowMs: number): Host | undefined {
    let first: Host | undefined;
    for (const host of this.#hosts.values()) {
      if (!host.isDue || host.isAsked || host.restsUntilMs > nowMs) continue;
      if (host.wanted.size === 0) host.isDue = false;
      else if (!first || host.rank < first.rank) first = host;
    }
    return first;
  }

  #startWaveIfDue(): void {
    const toCome = this.remaining - this.#wanted.size;
    const waveSize = Math.min(Math.floor(WAVE_SHARE * this.#isFetched.length), WAVE_LEAD * toCome);
    if (this.#sinceWave === 0 || this.#sinceWave < waveSize) return;
    this.#sinceWave = 0;
    for (const host of this.#hosts.values()) host.isDue = true;
  }

  #forget(map: number): void {
    const known = this.#wanted.get(map);
    if (known) this.#hosts.get(known.pod)?.wanted.delete(map);
    this.#wanted.delete(map);
    this.#damaged.delete(map);
  }

  #settle(map: number, digest: number): void {
    this.#isFetched[map] = 1;
    this.digest = toggleInDigest(this.digest, map, digest);
    this.remaining--;
  }
}

/** All reducers hear of the hosts in one order. Each asks them in an order of its own, or they would all wait for one. */
function rankOf(pod: string, partition: number): number {
  return (mix(crc32(pod) ^ mix(partition + 1)) >>> 0) / 2 ** 32;
}
