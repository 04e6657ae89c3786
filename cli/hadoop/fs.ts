/** `hadoop fs`: the command line, and Hadoop's way of reporting errors. */
import { codeOf, messageOf } from "../../api/job-error.ts";
import { asPlainText } from "../terminal/progress-display.ts";
import { useProperties } from "./files.ts";
import { COMMANDS, type FsCommand } from "./fs-commands.ts";
import { Arguments } from "./streaming/arguments.ts";
import { loadProperties } from "./streaming/configuration.ts";
import { FileSystem } from "./streaming/file-system.ts";
import { Properties } from "./streaming/properties.ts";

const BAD_USAGE = 255;

const ALIASES = new Map([
  ["-lsr", ["-ls", "-R"]],
  ["-rmr", ["-rm", "-r"]],
  ["-dus", ["-du", "-s"]],
  ["-copyFromLocal", ["-put"]],
  ["-copyToLocal", ["-get"]],
]);

/** Returns the exit code. */
export async function fs(given: readonly string[]): Promise<number> {
  const words = [...given];
  const generic: string[] = [];
  const takeGeneric = (): void => {
    while (/^-(D|fs$|conf$)/.test(words[0] ?? ""))
      generic.push(...words.splice(0, /^-D./.test(words[0] ?? "") ? 1 : 2));
  };
  takeGeneric();
  const typed = words.shift() ?? "";
  const [name, ...implied] = ALIASES.get(typed) ?? [typed];
  const command = COMMANDS.find((known) => known.name === name);
  if (!command) return usage(typed);

  const end = words.findIndex((word) => !/^-[^-]/.test(word));
  const options = new Set([...implied, ...words.splice(0, end < 0 ? words.length : end)]);
  if (words[0] === "--") words.shift();
  const unknown = [...options].find((option) => !command.options.includes(option));
  if (unknown || words.length < command.minPaths) {
    console.error(`${typed}: ${unknown ? `Illegal option ${unknown}` : "Not enough arguments"}`);
    console.error(`Usage: hadoop fs ${synopsis(command)}`);
    return BAD_USAGE;
  }

  // A reader such as `head` may leave early.
  process.stdout.on("error", (error) => {
    if (codeOf(error) !== "EPIPE") console.error(`${typed.slice(1)}: ${error.message}`);
    process.exit(codeOf(error) === "EPIPE" ? 0 : 1);
  });
  const properties = await loadProperties(new Arguments(generic), process.env);
  useProperties(properties);
  const call = {
    options,
    fileSystem: new FileSystem(properties),
    local: new FileSystem(new Properties([], {})),
    user: properties.word("mapreduce.job.user.name") ?? "",
  };
  let exitCode = 0;
  for (const step of command.steps(words.length > 0 ? words : ["."], call)) {
    const isTrue = await step().catch((error: unknown) => {
      console.error(asPlainText(`${typed.slice(1)}: ${messageOf(error)}`));
      return false;
    });
    if (isTrue === false) exitCode = 1;
  }
  return exitCode;
}

function synopsis({ name, options, paths }: FsCommand): string {
  return [name, ...options.map((option) => `[${option}]`), paths].join(" ");
}

function usage(typed: string): number {
  const lines = COMMANDS.map((command) => `  ${synopsis(command)}`);
  const text = ["Usage: hadoop fs [-fs URI] [-conf FILE] [-D NAME=VALUE] COMMAND", ...lines].join("\n");
  if (/^--?help$|^-usage$/.test(typed)) {
    console.log(text);
    return 0;
  }
  console.error(typed ? `${typed}: Unknown command\n${text}` : text);
  return BAD_USAGE;
}
