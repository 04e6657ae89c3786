/** The command line of `hadoop jar hadoop-streaming.jar`, with our own flags among it. */
import { closest } from "fastest-levenshtein";
import { JobError } from "../../../api/job-error.ts";

const SWITCHES = [
  "lazyOutput",
  "background",
  "verbose",
  "debug",
  "info",
  "help",
  "print",
  "cluster",
] as const;
/** These take every word up to the next flag, so that the shell may expand a glob for them. */
const LISTS = ["input", "file", "cacheFile", "cacheArchive"] as const;
const VALUES = [
  ...["D", "conf", "fs", "jt", "files", "archives", "libjars", "tokenCacheFile"],
  ...["output", "mapper", "combiner", "reducer", "numReduceTasks", "cmdenv", "io", "jobconf", "dfs"],
  ...["inputformat", "outputformat", "partitioner", "inputreader", "mapdebug", "reducedebug"],
  ...["additionalconfspec", "namespace", "context", "kubeconfig", "claim", "image", "env-from-secret"],
  ...["spec", "workers"],
] as const;
const FLAGS = [...SWITCHES, ...LISTS, ...VALUES];
const SHORT = new Map([
  ["n", "namespace"],
  ["h", "help"],
]);

export type Flag = (typeof FLAGS)[number];

export function refusal(message: string): JobError {
  return new JobError("InvalidSpec", message);
}

export class Arguments {
  readonly #values = new Map<Flag, string[]>();

  constructor(words: readonly string[]) {
    const rest = [...words];
    for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
      const [flag, attached] = flagOf(word);
      this.#values.set(flag, [...this.all(flag), ...takeValues(flag, attached, rest)]);
    }
  }

  has(flag: Flag): boolean {
    return this.#values.has(flag);
  }

  /** Of a flag that is given twice, Hadoop heeds the first. */
  first(flag: Flag): string | undefined {
    return this.all(flag)[0];
  }

  all(...flags: Flag[]): string[] {
    return flags.flatMap((flag) => this.#values.get(flag) ?? []);
  }
}

function flagOf(word: string): [Flag, attached: string | undefined] {
  if (/^-D./s.test(word)) return ["D", word.slice(2)];
  const [, name, attached] = /^--?([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
  if (name === undefined) {
    throw refusal(`"${word}" belongs to no option. Put quotes around a command that has arguments.`);
  }
  const flag = FLAGS.find((known) => known === (SHORT.get(name) ?? name));
  if (!flag) throw refusal(`${word} is not an option. Did you mean -${closest(name, FLAGS)}? Try -help.`);
  return [flag, attached];
}

function takeValues(flag: Flag, attached: string | undefined, rest: string[]): string[] {
  if (SWITCHES.some((name) => name === flag)) {
    if (attached !== undefined) throw refusal(`-${flag} takes no value.`);
    return [];
  }
  const isMissing = FLAGS.some((name) => rest[0] === `-${name}` || rest[0] === `--${name}`);
  const value = attached ?? (isMissing ? undefined : rest.shift());
  if (value === undefined) throw refusal(`-${flag} needs a value.`);
  if (!LISTS.some((name) => name === flag)) return [value];
  const next = rest.findIndex((word) => word.startsWith("-"));
  return [value, ...rest.splice(0, next < 0 ? rest.length : next)];
}

/** Cuts NAME=VALUE at its first equals sign. */
export function splitPair(text: string): [name: string, value: string] | undefined {
  const at = text.indexOf("=");
  return at > 0 ? [text.slice(0, at), text.slice(at + 1)] : undefined;
}
