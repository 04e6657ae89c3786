import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { AttemptError } from "../../../api/job-error.ts";
import { KIB } from "../../../api/limits.ts";
import type { Attempt } from "../../attempt/attempt.ts";
import { Block } from "../../engine/encoding/block.ts";
import type { FieldSink } from "../../engine/field.ts";
import { type ByteSource, sourceOf } from "../../formats/chunks.ts";
import { LineReader, WHOLE_STREAM } from "../../formats/line-reader.ts";
import { SIDE_OUTPUT } from "../../output/left-files.ts";
import { CommandInput } from "./command-input.ts";
import { commandEnvironment } from "./environment.ts";
import type { OutputReader, RecordEncoder } from "./framing/framing.ts";
import { letGo, makePipes, type Pipes } from "./pipes.ts";
import { describeExit, type Exit, locate, startFailure } from "./program.ts";
import { Reporter } from "./reporter.ts";

export interface Command {
  /** The field of the spec that names it. */
  field: string;
  argv: readonly string[];
  encode: RecordEncoder;
  read: OutputReader;
  feed(input: CommandInput): Promise<void>;
  /** Without one, all that the command prints and counts is dropped. */
  sink: FieldSink | undefined;
}

/** Runs a command to its end. Each pipe goes only as fast as its reader, so nothing piles up in memory. */
export async function runCommand(attempt: Attempt, command: Command): Promise<void> {
  const { field, argv, sink } = command;
  const { reporterPrefix = "reporter:", ignoreExitStatus } = attempt.config.streaming;
  const { stdin, stdout, stderr, exited } = await start(attempt, command);
  const input = new CommandInput(stdin, command.encode);
  const reporter = new Reporter(reporterPrefix, sink && attempt.userCounters, (line) =>
    process.stderr.write(`${line}\n`),
  );

  const printed = beating(attempt, stdout);
  let faultAtEnd: unknown;
  const [exit] = await Promise.all([
    exited,
    command.feed(input).then(() => input.end()),
    readErrors(beating(attempt, stderr), reporter),
    // A command that dies leaves half a record, and its death is the better message.
    command.read(printed, sink ?? { put: () => {} }).catch((error: unknown) => {
      if (!stdout.readableEnded) throw error;
      faultAtEnd = error;
    }),
  ]);
  if (exit.code !== 0 && !ignoreExitStatus)
    throw new AttemptError(describeExit(field, argv, exit, reporter.end));
  if (faultAtEnd) throw faultAtEnd;
}

async function start(
  attempt: Attempt,
  { field, argv }: Command,
): Promise<Omit<Pipes, "theirs"> & { exited: Promise<Exit> }> {
  const { config, assignment, folder } = attempt;
  const [program = "", ...args] = argv;
  // The task's number is among the variables, and nothing tells whether the command reads it.
  attempt.usedFacts.add("index");
  const env = commandEnvironment(config, assignment, folder, process.env);
  const path = locate(program);
  mkdirSync(join(folder, SIDE_OUTPUT), { recursive: true });
  const pipes = await makePipes();
  try {
    const child = spawn(path, args, { env, stdio: pipes?.theirs ?? "pipe" });
    if (pipes) letGo(pipes);
    await once(child, "spawn");
    const exited = once(child, "exit").then(([code, signal]): Exit => ({ code, signal }));
    return { ...(pipes ?? socketsOf(child)), exited };
  } catch (error) {
    throw startFailure(field, argv, error);
  }
}

function socketsOf({ stdin, stdout, stderr }: ChildProcess): Omit<Pipes, "theirs"> {
  if (!stdin || !stdout || !stderr) throw new Error("it has no standard streams");
  return { stdin, stdout, stderr };
}

/** Anything that a command prints counts as progress. */
function beating({ progress }: Attempt, stream: Readable): ByteSource {
  const source = sourceOf(stream);
  return { read: (target) => source.read(target).finally(() => progress.beat()) };
}

async function readErrors(source: ByteSource, reporter: Reporter): Promise<void> {
  const lines = new LineReader(source, WHOLE_STREAM, Block.allocate(16 * KIB), { byteOrderMark: "keep" });
  while (await lines.fill()) {
    while (lines.next()) reporter.hear(lines.block.bytes.toString("utf8", lines.start, lines.end));
  }
}
