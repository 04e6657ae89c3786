/** The process that runs one slot's attempts, one after another. Only here does a module's code run. */

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { getHeapStatistics } from "node:v8";
import { Worker } from "node:worker_threads";
import { clip, MIB } from "../../api/limits.ts";
import { present } from "../../platform/assert.ts";
import { makeConsoleBlocking } from "../../platform/blocking-console.ts";
import { INSPECT_VARIABLE, PROFILE_VARIABLE } from "../../platform/diagnosis.ts";
import type { GroupConfig } from "../../platform/protocol/config.ts";
import type { MapOutput } from "../../platform/protocol/heartbeat.ts";
import type { Permits } from "../../platform/protocol/permits.ts";
import type { TaskFailure, TaskResult } from "../../platform/protocol/task.ts";
import { Attempt, type Product } from "../attempt/attempt.ts";
import { describeFailure, isOfOtherAttempt } from "../attempt/describe-failure.ts";
import type { Link } from "../attempt/link.ts";
import { ProgressMeter } from "../engine/progress.ts";
import { reclaimScratch } from "../kernels/memory.ts";
import { mendExecPath } from "../portable-node/own-node.ts";
import { sharedValues } from "../runtimes/javascript/shared-values.ts";
import { CodeLoader } from "../runtimes/load.ts";
import { placeSideFiles } from "../side-files/place.ts";
import { runMap } from "../task/map-task.ts";
import { runPlanningTask } from "../task/planning-task.ts";
import { runReduce } from "../task/reduce-task.ts";
import { Leftovers } from "./leftovers.ts";
import type { ChildSettings, FromChild, RunOrder, ToChild } from "./messages.ts";
import { killOwnTree } from "./process-tree.ts";

/** Node never frees a module, so a child that has grown to this makes way for a new one. */
const REUSABLE_HEAP_BYTES = 64 * MIB;

// Taken away, so that a module which finds a channel to its parent does not talk on it.
const sendToSupervisor = process.send?.bind(process);
process.send = undefined;
// Without the callback, a closed channel is an uncaught error, whose report fails again, and so on for ever.
const send = (message: FromChild): unknown => sendToSupervisor?.(message, () => {});

mendExecPath();
makeConsoleBlocking();
const watchdogUrl = new URL("./watchdog.mjs", import.meta.url);
const leftovers = new Leftovers(watchdogUrl);

const memory = ProgressMeter.allocate();
const progress = new ProgressMeter(memory);
// Not `process.ppid`, which is already another process if the supervisor died while this one booted.
const workerData = { memory, supervisorPid: Number(process.argv[2]) };
const watchdog = new Worker(watchdogUrl, { workerData, execArgv: [] });
// A thread dies if the working folder goes while it boots. Without it, nothing would end this process as an orphan.
watchdog.on("error", (error) => {
  console.error("The thread that watches the task's process failed:", error);
  killOwnTree();
});
const watched = new Promise((resolve) => watchdog.once("message", resolve)).then(() => watchdog.unref());

const isDiagnosed = [INSPECT_VARIABLE, PROFILE_VARIABLE].some((name) => process.env[name]);

let host: ChildSettings | undefined;
let group: GroupConfig | undefined;
let current: Attempt | undefined;
/** What one attempt has read of `ctx.counters` can reach the later ones of this process, as through `ctx.shared`. */
let groupThatReadCounters: string | undefined;
let hasFailed = false;
/** Set by an error between two attempts. */
let isSpoilt = false;
let catalog: MapOutput[] = [];
let onCatalog: ((outputs: readonly MapOutput[]) => void) | undefined;
let onPermits: ((permits: Permits) => void) | undefined;

process.on("message", (message: ToChild) => {
  if (message.type === "settings") host = message;
  else if (message.type === "run" && host) run(message, host).catch(fail);
  else if (message.type === "permits") onPermits?.(message.permits);
  else if (message.type === "catalog" && onCatalog) onCatalog(message.outputs);
  else if (message.type === "catalog") catalog = catalog.concat(message.outputs);
});
process.on("uncaughtException", onStrayError);
// An idle process would otherwise exit before its watchdog has ended those that it started.
process.on("disconnect", killOwnTree);

async function run(order: RunOrder, settings: ChildSettings): Promise<void> {
  const { assignment, folder } = order;
  group = order.group ?? group;
  const config = { ...settings.job, ...present(group, "the settings of an attempt's group") };
  const { shuffleBytes } = settings;
  reclaimScratch();
  const attempt = new Attempt({ config, assignment, folder, shuffleBytes, progress, link: linkOf(settings) });
  current = attempt;
  catalog = [];
  onCatalog = undefined;
  await watched;
  // An order can outlive its supervisor, and would bring back the scratch folder that went with it.
  if (process.ppid !== workerData.supervisorPid) killOwnTree();
  progress.reach(0);
  mkdirSync(join(folder, "work"), { recursive: true });
  process.chdir(join(folder, "work"));
  const result = await (assignment.attempt.isRestore
    ? restored(attempt)
    : resultOf(attempt, settings.scratch));
  // The folder is about to go, and Node fails in odd places when its working folder is gone.
  process.chdir(settings.scratch);
  await drainConsole();
  if (hasFailed) return;
  const holdsShared = attempt.holdsShared || !sharedValues.isEmpty;
  send({ type: "succeeded", result, isReusable: isReusable(), holdsShared });
  current = undefined;
}

async function restored(attempt: Attempt): Promise<TaskResult> {
  const result = await (await import("../task/restore-task.ts")).restoreResult(attempt);
  // Until the next turn of the loop, Node lists the last call on a file as running, which would cost this process.
  await new Promise(setImmediate);
  return result;
}

async function resultOf(attempt: Attempt, scratch: string): Promise<TaskResult> {
  const cpuBefore = process.cpuUsage();
  const ref = attempt.assignment.attempt;
  if (ref.group === groupThatReadCounters) attempt.usedFacts.add("counters");
  await placeSideFiles(attempt, { scratch, drafts: attempt.folder });
  const loader = new CodeLoader(attempt, scratch);
  attempt.module = await loader.load();
  const product = await runTask(attempt, loader);
  // A promise that was rejected and never awaited comes to light only on the next turn of the loop.
  await new Promise(setImmediate);
  const cpu = process.cpuUsage(cpuBefore);
  attempt.counts.CPU_MILLISECONDS = Math.round((cpu.user + cpu.system) / 1000);
  const result: TaskResult = {
    digest: 0,
    inputDigest: attempt.assignment.inputDigest,
    parts: [],
    observations: [],
    ...product,
    counters: attempt.counters,
  };
  if (!attempt.config.checkpoint) return result;
  if (attempt.usedFacts.has("counters")) groupThatReadCounters = ref.group;
  return (await import("../task/store-result.ts")).draftResult(attempt, result);
}

async function runTask(attempt: Attempt, loader: CodeLoader): Promise<Product> {
  const { question } = attempt.config;
  if (question) return runPlanningTask(attempt, question, loader);
  const run = (): Promise<Product> =>
    attempt.assignment.attempt.role === "map" ? runMap(attempt) : runReduce(attempt);
  if (!isDiagnosed || attempt.module.foreign) return run();
  return (await import("../runtimes/javascript/diagnosis.ts")).diagnosed(attempt, run);
}

/** What a module leaves can be hidden from `Leftovers`, as a timer on which `unref` was called is. */
function onStrayError(error: unknown): void {
  if (!current) {
    isSpoilt = true;
    console.error("After its attempt had ended, the module threw:", error);
  } else if (isOfOtherAttempt(error, current.assignment.attempt.id)) {
    // It cannot be ignored, since a module may keep such code in a global and give it this attempt's records.
    const { message } = describeFailure(error, current.config.modules, undefined);
    report({
      message: clip(`code that an earlier attempt left running threw ${message}\nStop it in cleanup.`),
    });
  } else fail(error);
}

/** The supervisor ends the child after any failure, so nothing needs closing here. */
function fail(error: unknown): void {
  const role = current?.assignment.attempt.role;
  report(describeFailure(error, current?.config.modules ?? [], current?.blamedPlace, role));
}

function report(failure: TaskFailure): void {
  hasFailed = true;
  void drainConsole().then(() => send({ type: "failed", failure }));
}

/** The end of the log goes with the outcome. A program that shares the console can make writes to it queue again. */
async function drainConsole(): Promise<void> {
  for (const stream of [process.stdout, process.stderr])
    if (stream.writableLength > 0) await new Promise((resolve) => stream.write("", resolve));
}

function linkOf({ token, pod, outputsFolder }: ChildSettings): Link {
  return {
    token,
    pod,
    outputsFolder,
    subscribe: (listener) => {
      onCatalog = listener;
      listener(catalog);
    },
    report: (trouble) => send({ type: "fetching", fetching: { trouble } }),
    reportWait: (wait) => send({ type: "storageWait", wait }),
    askPermits: (request) =>
      new Promise((resolve) => {
        onPermits = resolve;
        send({ type: "askPermits", request });
      }),
    endShuffle: () => send({ type: "fetching", fetching: { isShuffling: false } }),
    reportIntake: (intake) => send({ type: "intake", intake }),
  };
}

function isReusable(): boolean {
  if (isSpoilt) return false;
  // A new process would make the debugger connect again.
  if (process.env[INSPECT_VARIABLE]) return true;
  // What is left open or takes room may be part of a value that the next attempt is to get.
  if (!sharedValues.isEmpty) return true;
  if (leftovers.exist) return false;
  const heap = getHeapStatistics();
  return heap.used_heap_size < Math.min(REUSABLE_HEAP_BYTES, heap.heap_size_limit / 2);
}
