/** Runs a command, and watches the time and the memory of all of its processes. It needs Linux. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { text } from "node:stream/consumers";

const SAMPLE_MS = 250;
const TICKS_PER_SECOND = 100;

export interface Measurement {
  seconds: number;
  cpuSeconds: number;
  /** Of the Node and Java processes alone, as last sampled. The rest is that of the commands which they ran. */
  engineSeconds: number;
  /** All of its processes together. */
  peakBytes: number;
  /** The largest worker with all that it started. */
  workerBytes: number;
  appMasterBytes: number;
  stdout: string;
}

export interface MeasureOptions {
  sampleMs?: number;
  /** The command must fail, with these words. */
  refusal?: string | undefined;
}

export async function measure(
  [program = "", ...args]: readonly string[],
  { sampleMs = SAMPLE_MS, refusal }: MeasureOptions = {},
): Promise<Measurement> {
  const startedAtMs = performance.now();
  const cpuBefore = cpuSecondsOf("self", "reaped");
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"] });
  let peakBytes = 0;
  let workerBytes = 0;
  let appMasterBytes = 0;
  const peaksOf = (command: string): number[] =>
    childrenOf(child.pid)
      .filter((pid) => procFile(pid, "cmdline").endsWith(`${command}\0`))
      .map(peakOfTree);
  const engines = new Map<number, number>();
  // A module's Python is killed together with its parent, so nobody waits for it, and its time has to be sampled.
  const pythons = new Map<number, number>();
  const sampler = setInterval(() => {
    for (const pid of treeOf(child.pid).filter(isEngine))
      engines.set(pid, Math.max(cpuSecondsOf(pid, "own"), engines.get(pid) ?? 0));
    for (const pid of treeOf(child.pid).filter(isPythonWorker))
      pythons.set(pid, Math.max(cpuSecondsOf(pid, "own"), pythons.get(pid) ?? 0));
    peakBytes = Math.max(peakBytes, peakOfTree(child.pid));
    workerBytes = Math.max(workerBytes, ...peaksOf("worker"));
    appMasterBytes = Math.max(appMasterBytes, ...peaksOf("appmaster"));
  }, sampleMs);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  const seconds = (performance.now() - startedAtMs) / 1000;
  clearInterval(sampler);
  const isAsExpected = refusal === undefined ? code === 0 : code !== 0 && stderr.includes(refusal);
  if (!isAsExpected) throw new Error(`${program} exited with ${code}:\n${stderr.slice(-4000)}`);
  const cpuSeconds = cpuSecondsOf("self", "reaped") - cpuBefore + sum([...pythons.values()]);
  const engineSeconds = sum([...engines.values()]);
  return { seconds, cpuSeconds, engineSeconds, peakBytes, workerBytes, appMasterBytes, stdout };
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** "reaped" is the time of all descendants that have ended and were waited for. */
export function cpuSecondsOf(pid: number | "self", whose: "own" | "reaped"): number {
  const fields = procFile(pid, "stat").replace(/.*\) /, "").split(" ").map(Number);
  const [user = 0, system = 0] = fields.slice(whose === "own" ? 11 : 13);
  return (user + system) / TICKS_PER_SECOND;
}

function isPythonWorker(pid: number): boolean {
  return procFile(pid, "cmdline").includes("start_worker.py\0");
}

function isEngine(pid: number): boolean {
  return /^[^\0]*\b(node|java)\0/.test(procFile(pid, "cmdline"));
}

/** The kernel keeps each process's high-water mark, so a peak between two samples is not missed. */
export function peakOf(pid: number): number {
  return 1024 * Number(/VmHWM:\s+(\d+)/.exec(procFile(pid, "status"))?.[1] ?? 0);
}

function peakOfTree(root: number | undefined): number {
  return sum(treeOf(root).map(peakOf));
}

function treeOf(pid: number | undefined): number[] {
  return pid === undefined ? [] : [pid, ...childrenOf(pid).flatMap(treeOf)];
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function childrenOf(pid: number | undefined): number[] {
  const threads = unlessGone(() => readdirSync(`/proc/${pid}/task`)) ?? [];
  return threads
    .flatMap((thread) => procFile(pid, `task/${thread}/children`).match(/\d+/g) ?? [])
    .map(Number);
}

function procFile(pid: number | "self" | undefined, name: string): string {
  return unlessGone(() => readFileSync(`/proc/${pid}/${name}`, "latin1")) ?? "";
}

function unlessGone<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
