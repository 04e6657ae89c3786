/** `mapreduce hadoop`: as much of the `hadoop` command as the tools that drive Streaming call. */
import { basename } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { refusal } from "./streaming/arguments.ts";

const HADOOP_VERSION = "3.4.2";

const USAGE = `Usage: mapreduce hadoop [--config FOLDER] COMMAND

A stand-in for the hadoop command.

  version
  jar STREAMING_JAR ARGS...   the same as mapreduce streaming ARGS; the jar need not exist
  fs COMMAND...               read and write files; see fs -help
  install FOLDER [-fs URI]    make FOLDER a HADOOP_HOME, whose bin/hadoop is this stand-in`;

/** Returns the exit code. */
export async function hadoop([command, ...words]: readonly string[]): Promise<number> {
  switch (command) {
    case "--config":
      process.env.HADOOP_CONF_DIR = words[0];
      return hadoop(words.slice(1));
    case "version":
      console.log(`Hadoop ${HADOOP_VERSION}\nA stand-in for it, from ${manifest.name} ${manifest.version}`);
      return 0;
    case "jar":
      return jar(words);
    case "fs":
    case "dfs":
      return (await import("./fs.ts")).fs(words);
    case "install":
      return (await import("./install.ts")).install(words);
    case "-h":
    case "-help":
    case "--help":
      console.log(USAGE);
      return 0;
    default:
      throw refusal(command === undefined ? USAGE : `The stand-in has no command "${command}".\n\n${USAGE}`);
  }
}

async function jar([path = "", ...words]: readonly string[]): Promise<number> {
  if (path === "" || path.startsWith("-")) throw refusal("Name a jar first, such as hadoop-streaming.jar.");
  // The main class may be named, as it must be for a jar that has several.
  const isPreamble = (word: string): boolean => /^org\.apache\.hadoop\.streaming\.\w+$/.test(word);
  const args = isPreamble(words[0] ?? "") ? words.slice(1) : words;
  if (!/streaming/i.test(basename(path)) && !args.includes("-input")) {
    throw refusal(`${path} is a Java program, which cannot run here. Only Streaming jobs can.`);
  }
  return (await import("./streaming/main.ts")).streaming(args, { isQuiet: true });
}
