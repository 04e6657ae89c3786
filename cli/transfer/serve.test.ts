import { spawn } from "node:child_process";
import { once } from "node:events";
import { Readable } from "node:stream";
import { expect, it } from "vitest";
import { ENTRY } from "../../test/harness/command.ts";
import { Folder } from "../../test/harness/folder.ts";
import { framed, MessageReader, whole } from "./protocol.ts";

const BYTES = Buffer.from([0, 255, 10, 0, 0, 0, 0, 13]);

/** Plays the command's part. `cutBytes` are left off the end of what it sends. */
async function ask(request: object, files: Buffer[] = [], cutBytes = 0) {
  const env = { ...process.env, TMPDIR: Folder.temporary().path };
  const child = spawn(process.execPath, [ENTRY, "transfer", "serve"], { env });
  const [complaint, closed] = [whole(child.stderr), once(child, "close")];
  const messages = [Buffer.from(JSON.stringify({ version: 1, ...request })), ...files];
  const sent = Buffer.concat(await Promise.all(messages.map((message) => whole(framed([message])))));
  Readable.from([sent.subarray(0, sent.length - cutBytes)]).pipe(child.stdin, { end: cutBytes > 0 });
  const answer = await whole(new MessageReader(child.stdout).message()).catch(() => undefined);
  child.stdin.end();
  return { answer, complaint: String(await complaint), code: (await closed)[0] };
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
