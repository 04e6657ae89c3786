#!/usr/bin/env node
/** The one entry of the package, the image and every pod. It only picks the bundle of a program. */
import module from "node:module";

const POD_PROGRAMS = ["operator", "appmaster", "worker", "install-runtime", "transfer"];

// This exists from Node 22.8 on. Where the folder cannot be written, as in a pod, it does nothing.
module.enableCompileCache?.(`${import.meta.dirname}/compile-cache`);

const program = POD_PROGRAMS.find((name) => name === process.argv[2]) ?? "command";
await import(new URL(`${program}.mjs`, import.meta.url).href);
