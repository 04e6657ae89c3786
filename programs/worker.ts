import { runWorker } from "../worker/supervisor/main.ts";
import { runPodProgram } from "./run-program.ts";

await runPodProgram(() => runWorker());
