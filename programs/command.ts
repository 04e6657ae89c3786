import { subcommandFirst } from "../cli/leading-options.ts";
import { program } from "../cli/program.ts";
import { runProgram } from "./run-program.ts";

await runProgram(() => program.parseAsync(subcommandFirst(process.argv.slice(2)), { from: "user" }));
