import { serve, waitWhileUsed } from "../cli/transfer/serve.ts";
import { runPodProgram } from "./run-program.ts";

await runPodProgram((part) => (part === "serve" ? serve() : waitWhileUsed()));
