/** Runs a command, and watches the time and the memory of all of its processes. It needs Linux. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";

const SAMPLE_MS = 100;

export interface Measurement {
  seconds: number;
  /** The largest worker with its child or, for a command without workers, the command itself. */
  peakBytes: number;
}

export async function measure([program = "", ...args]: string[], env: object = {}): Promise<Measurement> {
  const startedAtMs = performance.now();
  const child = spawn(program, args, {
    env: { ...process.env, ...env },
    stdio: ["ignore", "ignore", "pipe"],
  });
  let peakBytes = 0;
  const sampler = setInterval(() => {
    const workers = childrenOf(child.pid).filter((pid) => procFile(pid, "cmdline").endsWith("worker\0"));
    peakBytes = Math.max(peakBytes, ...(workers.length > 0 ? workers : [child.pid]).map(peakOfTree));
  }, SAMPLE_MS);
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, "close")]);
  clearInterval(sampler);
  if (code !== 0) throw new Error(`${program} exited with ${code}:\n${stderr}`);
  return { seconds: (performance.now() - startedAtMs) / 1000, peakBytes };
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** The kernel keeps each process's high-water mark, so a peak between two samples is not missed. */
function peakOfTree(pid: number | undefined): number {
  const own = 1024 * Number(/VmHWM:\s+(\d+)/.exec(procFile(pid, "status"))?.[1] ?? 0);
  return childrenOf(pid).reduce((sum, child) => sum + peakOfTree(child), own);
}

function childrenOf(pid: number | undefined): number[] {
  return (procFile(pid, `task/${pid}/children`).match(/\d+/g) ?? []).map(Number);
}

function procFile(pid: number | undefined, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "latin1");
  } catch {
    // The process has just ended.
    return "";
  }
}
