/** What runs inside a transfer pod. */

import { createWriteStream, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { JobError, messageOf } from "../../api/job-error.ts";
import { validate } from "../../api/validation.ts";
import { inspectOutput, overwriteOf } from "../../appmaster/output/inspect.ts";
import { Output } from "../../appmaster/output/layout.ts";
import { readWhole, writeWhole } from "../../storage/whole-files.ts";
import { removeLeftover } from "../clean/remove.ts";
import { survey } from "../clean/survey.ts";
import { finishOutput } from "../finish-output.ts";
import { outputContent } from "../output-content.ts";
import { outputRows } from "../output-rows.ts";
import { storageOf, storagesOf } from "../storage.ts";
import {
  COMPLAINT_END,
  framed,
  MessageReader,
  type Request,
  requestSchema,
  WARNING_START,
  whole,
} from "./protocol.ts";

const IDLE_MS = 30_000;
const BEAT_MS = 2000;
const BEAT_FILE = join(tmpdir(), "mapreduce-transfer");

/** The pod's own process. It ends once no request is served, so the pod does not outlive a command that died. */
export async function waitWhileUsed(): Promise<number> {
  process.on("SIGTERM", () => process.exit());
  beat();
  while (Date.now() - statSync(BEAT_FILE).mtimeMs < IDLE_MS) await sleep(BEAT_MS);
  return 0;
}

/** Serves one request from standard input. Returns the exit code. */
export async function serve(): Promise<number> {
  beat();
  setInterval(beat, BEAT_MS);
  const reader = new MessageReader(process.stdin);
  try {
    const request = validate(requestSchema, JSON.parse(String(await whole(reader.message()))));
    if (request.action === "write") await write(request, reader);
    const hungUp = reader.ended();
    await Promise.race([answer(request), hungUp]);
    await hungUp;
    return 0;
  } catch (error) {
    await new Promise((written) => process.stderr.write(messageOf(error) + COMPLAINT_END, written));
    await reader.ended();
    return 1;
  }
}

async function write({ output, paths }: Request, reader: MessageReader): Promise<void> {
  const storage = storageOf(output);
  // Nothing is left in an output that the job would refuse.
  await inspectOutput(new Output(storage, output.path), overwriteOf(output));
  for (const path of paths) await writeWhole(storage, path, reader.message());
}

/** Not through `process.stdout`, whose writes block, so that a slow reader would stop the beat. */
function answer(request: Request): Promise<void> {
  return pipeline(framed(contentFor(request)), createWriteStream("", { fd: 1, autoClose: false }));
}

async function* contentFor(request: Request): AsyncGenerator<Uint8Array> {
  const { action, output, paths } = request;
  if (action === "finish") yield Buffer.from(await finishOutput(new Output(storageOf(output), output.path)));
  for (const path of action === "write" ? [] : paths) yield* contentAt(path, request);
}

async function* contentAt(path: string, { action, output, format }: Request): AsyncGenerator<Uint8Array> {
  const storage = storagesOf([], output)(path);
  if (action === "cat") {
    yield* outputContent(storage, path);
  } else if (action === "rows") {
    const warnings: string[] = [];
    yield* outputRows(storage, path, { format, warn: (warning) => warnings.push(warning) });
    for (const warning of warnings) yield Buffer.from(WARNING_START + warning);
  } else if (action === "survey" || action === "surveyWithHistory") {
    yield Buffer.from(JSON.stringify(await survey(storage, path, action === "surveyWithHistory")));
  } else if (action === "removeLeftover") {
    yield Buffer.from(JSON.stringify(await removeLeftover(storage, path)));
  } else {
    const file = await storage.stat(path);
    if (file?.kind !== "file") throw new JobError("InvalidInput", `There is no file ${path}.`);
    yield* readWhole(storage, file);
  }
}

function beat(): void {
  writeFileSync(BEAT_FILE, "alive");
}
