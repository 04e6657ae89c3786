/** What runs inside a transfer pod. */
import { createWriteStream, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { JobError, messageOf } from "../../api/job-error.ts";
import { validate } from "../../api/validation.ts";
import { inspectOutput } from "../../appmaster/output/inspect.ts";
import { Output } from "../../appmaster/output/layout.ts";
import { storageResolver } from "../../storage/resolve.ts";
import { readWhole, writeWhole } from "../../storage/whole-files.ts";
import { outputContent } from "../output-content.ts";
import { COMPLAINT_END, framed, MessageReader, type Request, requestSchema, whole } from "./protocol.ts";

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
  const storage = storageResolver([], output)(output.path);
  // Nothing is left in an output that the job would refuse.
  await inspectOutput(new Output(storage, output.path), output.overwrite ?? false);
  for (const path of paths) await writeWhole(storage, path, reader.message());
}

/** Not through `process.stdout`, whose writes block, so that a slow reader would stop the beat. */
function answer(request: Request): Promise<void> {
  return pipeline(framed(contentFor(request)), createWriteStream("", { fd: 1, autoClose: false }));
}

async function* contentFor({ action, output, paths }: Request): AsyncGenerator<Uint8Array> {
  for (const path of action === "write" ? [] : paths) {
    const storage = storageResolver([], output)(path);
    if (action === "cat") {
      yield* outputContent(storage, path);
      continue;
    }
    const file = await storage.stat(path);
    if (file?.kind !== "file") throw new JobError("InvalidInput", `There is no file ${path}.`);
    yield* readWhole(storage, file);
  }
}

function beat(): void {
  writeFileSync(BEAT_FILE, "alive");
}
