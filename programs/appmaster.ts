import { runAppMaster } from "../appmaster/main.ts";
import { storageResolver } from "../storage/resolve.ts";
import { runPodProgram } from "./run-program.ts";

await runPodProgram(() => runAppMaster(storageResolver));
