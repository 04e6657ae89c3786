import { spawn } from "node:child_process";
import { once } from "node:events";
import { Readable } from "node:stream";
import { expect, it } from "vitest";
import { ENTRY } from "../../test/harness/command.ts";
import { Folder } from "../../test/harness/folder.ts";
import { COMPLAINT_END, framed, MessageReader, whole } from "./protocol.ts";

const BYTES = Buffer.from([0, 255, 10, 0, 0, 0, 0, 13]);

/** Plays the command's part. `cutBytes` are left off the end of what it sends. */
async function ask(request: object, files: Buffer[] = [], cutBytes = 0) {
  const env = { ...process.env, TMPDIR: Folder.temporary().path };
  const child = spawn(process.execPath, [ENTRY, "transfer", "serve"], { env });
  const closed = once(child, "close");
  let complaint = "";
  const messages = [Buffer.from(JSON.stringify({ version: 1, ...request })), ...files];
  const sent = Buffer.concat(await Promise.all(messages.map((message) => whole(framed([message])))));
  Readable.from([sent.subarray(0, sent.length - cutBytes)]).pipe(child.stdin, { end: cutBytes > 0 });
  child.stderr.on("data", (text) => {
    complaint += text;
    if (complaint.endsWith(COMPLAINT_END)) child.stdin.end();
  });
  const answer = await whole(new MessageReader(child.stdout).message()).catch(() => undefined);
  child.stdin.end();
  return { answer, code: (await closed)[0], complaint };
}

it("reads a file as it is stored, and writes none that is cut short", async () => {
  const out = Folder.temporary();
  const request = { output: { path: out.path }, paths: [out.at("_temporary/a.gz")] };
  expect(await ask({ ...request, action: "write" }, [BYTES], 5)).toMatchObject({
    code: 1,
    answer: undefined,
  });
  expect(out.files()).toEqual([]);
  expect(await ask({ ...request, action: "write" }, [BYTES])).toMatchObject({ code: 0 });
  expect(await ask({ ...request, action: "read" })).toEqual({ code: 0, answer: BYTES, complaint: "" });
});

it("takes all that is on its way when it refuses an output", async () => {
  const out = Folder.temporary({ mine: "" });
  const request = { output: { path: out.path }, action: "write", paths: [out.at("_temporary/a")] };
  // If it did not, the write to it would fail.
  const { code, complaint } = await ask(request, [Buffer.alloc(20_000_000)]);
  expect([code, complaint, out.files()]).toEqual([1, expect.stringContaining("already exists"), ["mine"]]);
});
