/** Many fetchers at once against one real supervisor. */
import { fork, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import zlib from "node:zlib";
import { MIB } from "../../api/limits.ts";
import type { ShuffleCompression } from "../../api/spec/shuffle.ts";
import { present } from "../../platform/assert.ts";
import { podVariables } from "../../platform/pod-environment.ts";
import type { Crowd } from "../../test/harness/fetchers.ts";
import type { Counts } from "../../worker/engine/counts.ts";
import { ENTRY_FILE } from "../contenders.ts";
import { type Inputs, randomLines } from "../inputs.ts";
import { cpuSecondsOf, median, peakOf } from "../measure.ts";
import type { Setting } from "../race.ts";
import { type Bounds, printHeader, printRow } from "./bounds.ts";
import { EPOCH, JOB_UID, type Maps, ScriptedAppMaster } from "./scripted-appmaster.ts";

const FETCHERS = 1000;
const PARTITIONS = 10;
const TOKEN = "bench";
const MEMORY_BOUND_BYTES = 160 * MIB;
/** A pod is given up after 30 s of silence. */
const DELAY_BOUND_MS = 1000;

interface Load {
  title: string;
  maps: number;
  /** What each fetcher gets. */
  sizeBytes: number;
  compression: ShuffleCompression;
}

interface Served {
  cpuSeconds: number;
  peakBytes: number;
  delayMs: number;
  failures: number;
}

/** The compressed ones are light, since one process unpacks for all fetchers, and must not be what they wait for. */
const LOADS: Load[] = [
  { title: "4 MB of 10 maps", maps: 10, sizeBytes: 4e6, compression: "none" },
  { title: "100 kB of 500 maps", maps: 500, sizeBytes: 1e5, compression: "none" },
  { title: "100 kB of 10 maps, in deflate", maps: 10, sizeBytes: 1e5, compression: "deflate" },
  { title: "100 kB of 10 maps, in zstd", maps: 10, sizeBytes: 1e5, compression: "zstd" },
];

export async function growShuffle(
  { scale, runs, folder }: Setting,
  inputs: Inputs,
  bounds: Bounds,
): Promise<void> {
  const titles = ["CPU (s)", "Growth", "Memory (MiB), and its bound", "A heartbeat's longest delay (ms)"];
  printHeader("100 and 1,000 fetchers each get", ...titles, "Failed fetches");
  for (const { title, maps, sizeBytes, compression } of LOADS) {
    if (compression === "zstd" && !zlib.createZstdCompress) {
      printRow(title, `not run: ${process.version} has no zstd`);
      continue;
    }
    const path = await inputs.file("random", () => randomLines("random"), PARTITIONS * sizeBytes);
    const tenth = Math.ceil((FETCHERS * scale) / 10);
    const few: Served[] = [];
    const many: Served[] = [];
    for (let round = 0; round < runs; round++) {
      few.push(await serve({ path, maps, reducers: PARTITIONS }, tenth, compression, folder));
      many.push(await serve({ path, maps, reducers: PARTITIONS }, 10 * tenth, compression, folder));
    }
    const cpuOf = (all: Served[]): number => median(all.map(({ cpuSeconds }) => cpuSeconds));
    const most = (all: Served[], figure: keyof Served): number =>
      Math.max(...all.map((each) => each[figure]));
    const delayMs = most(many, "delayMs");
    const failures = most([...few, ...many], "failures");
    printRow(
      title,
      `${cpuOf(few).toFixed(2)}, ${cpuOf(many).toFixed(2)}`,
      bounds.growth(cpuOf(many) / cpuOf(few)),
      bounds.memory(most(few, "peakBytes"), most(many, "peakBytes"), MEMORY_BOUND_BYTES),
      bounds.check(`${most(few, "delayMs").toFixed(0)}, ${delayMs.toFixed(0)}`, delayMs <= DELAY_BOUND_MS),
      bounds.check(String(failures), failures === 0),
    );
  }
}

/** Starts a worker, has it run the maps, and measures its supervisor while the fetchers are at it. */
async function serve(
  maps: Maps,
  fetchers: number,
  compression: ShuffleCompression,
  folder: string,
): Promise<Served> {
  const appMaster = new ScriptedAppMaster(maps);
  const listener = await appMaster.listen();
  const worker = spawn(process.execPath, [ENTRY_FILE, "worker"], {
    env: { ...process.env, ...workerVariables(listener.url, folder) },
    stdio: ["pipe", "ignore", "inherit"],
  });
  const crowd = fork(join(import.meta.dirname, "crowd.ts"));
  const ends = [once(worker, "exit"), once(crowd, "exit")];
  const died = Promise.race(ends).then(() =>
    Promise.reject(new Error("the worker or the fetchers ended early")),
  );
  try {
    const pid = present(worker.pid, "the worker's process");
    const [outputs] = await Promise.race([Promise.all([appMaster.outputs, once(crowd, "message")]), died]);
    const cpuBefore = cpuSecondsOf(pid, "own");
    appMaster.longestDelayMs = 0;
    crowd.send({ fetchers, partitions: maps.reducers, outputs, token: TOKEN, compression } satisfies Crowd);
    const [counts] = (await Promise.race([once(crowd, "message"), died])) as [Counts];
    if (counts.SHUFFLED_MAPS !== fetchers * maps.maps) throw new Error("the fetchers lack some outputs");
    return {
      cpuSeconds: cpuSecondsOf(pid, "own") - cpuBefore,
      peakBytes: peakOf(pid),
      delayMs: Math.max(appMaster.longestDelayMs, appMaster.silentMs),
      failures: counts.FAILED_SHUFFLE,
    };
  } finally {
    worker.kill();
    crowd.kill();
    await Promise.all(ends);
    listener.close();
  }
}

function workerVariables(controlUrl: string, folder: string): Record<string, string> {
  return podVariables({
    controlUrl,
    jobName: "bench",
    jobUid: JOB_UID,
    token: TOKEN,
    epoch: EPOCH,
    slot: "map-1-0",
    podUid: "pod",
    node: "here",
    host: "127.0.0.1",
    port: 0,
    scratch: join(folder, "scratch"),
    launcher: "local",
  });
}
