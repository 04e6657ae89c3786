import { installRuntime } from "../worker/portable-node/install.ts";
import { runPodProgram } from "./run-program.ts";

await runPodProgram(installRuntime);
