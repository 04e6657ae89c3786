#!/usr/bin/env node
/** The one entry of the package, the image and every pod. It only picks the bundle of a program. */
import module from "node:module";
import { describeShortage, ownLauncher } from "../platform/shortage.ts";

const POD_PROGRAMS = ["operator", "appmaster", "worker", "install-runtime", "transfer"];
/** These run on a user's machine or with a job's scratch space, which the advice on a shortage is about. */
const JOB_PROGRAMS = ["command", "appmaster", "worker"];

// This exists from Node 22.8 on. Where the folder cannot be written, as in a pod, it does nothing.
module.enableCompileCache?.(`${import.meta.dirname}/compile-cache`);

const program = POD_PROGRAMS.find((name) => name === process.argv[2]) ?? "command";
// Here, since descriptors can run out while the program's own files are loaded.
process.on("uncaughtExceptionMonitor", (error) => {
  const shortage = describeShortage(error, ownLauncher());
  if (!shortage || !JOB_PROGRAMS.includes(program)) return;
  console.error(`Error: ${shortage}`);
  process.exit(1);
});
await import(new URL(`${program}.mjs`, import.meta.url).href);
