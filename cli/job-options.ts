/** The options that `run` and `submit` share. */
import type { Command } from "commander";

export function withJobOptions(command: Command): Command {
  return command
    .option("--input <path...>", "read these files, folders or globs; NAME=PATH changes one named entry")
    .option("--overwrite", "replace the parts that an earlier job wrote to the output")
    .option("--var <name=value>", "set a variable of spec.vars; may be repeated", appended)
    .option(
      "--param <name=value>",
      "set a field of spec.params, as JSON if it parses; may be repeated",
      appended,
    )
    .option("--requirements <file>", "for a Python module: the packages that pip installs");
}

function appended(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
