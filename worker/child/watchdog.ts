/** A thread of the child that goes on when the module's code spins. */
import { writeSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { ProgressMeter } from "../engine/progress.ts";
import { PROGRESS_FD } from "./messages.ts";
import { killOwnTree } from "./process-tree.ts";

const INTERVAL_MS = 200;

const { memory, supervisorPid }: { memory: SharedArrayBuffer; supervisorPid: number } = workerData;
const progress = new ProgressMeter(memory);
let reportedBeats = 0;

setInterval(() => {
  // The supervisor is gone, so nobody else is left to end this process and those that it started.
  if (process.ppid !== supervisorPid) killOwnTree();
  if (progress.beats === reportedBeats) return;
  reportedBeats = progress.beats;
  try {
    writeSync(PROGRESS_FD, `${progress.fraction}\n`);
  } catch {
    // The supervisor has just died, which the next round sees only if this thread lives.
  }
}, INTERVAL_MS);
parentPort?.postMessage("watching");
