/** One request to a transfer pod, over the API server's `exec`. */
import { PassThrough, Writable } from "node:stream";
import { JobError } from "../../api/job-error.ts";
import { MAIN_CONTAINER } from "../../api/names.ts";
import type { Content } from "../../storage/whole-files.ts";
import type { Cluster } from "../kube/connect.ts";
import { COMPLAINT_END, CutShort, framed, MessageReader, type Request } from "./protocol.ts";

const COMMAND = ["node", "/app/mapreduce.mjs", "transfer", "serve"];
const STDIN_CHANNEL = Buffer.of(0);

/** Sends the request and its files, and yields the answer. Either way, the slower end sets the pace. */
export async function* exchange(
  { api, namespace }: Cluster,
  pod: string,
  request: Request,
  files: Iterable<Content> = [],
): AsyncGenerator<Buffer> {
  const { Exec } = await import("../../platform/kube/library.ts");
  let complaint = "";
  const stdout = new PassThrough();
  const stderr = new Writable({
    write: (bytes: Buffer, _, done) => {
      complaint += bytes;
      if (complaint.endsWith(COMPLAINT_END)) stdout.destroy(new CutShort());
      done();
    },
  });
  // The library would send its own stdin with no regard for the pace, so that one stays empty.
  const socket = await new Exec(api.config)
    .exec(namespace, pod, MAIN_CONTAINER, COMMAND, stdout, stderr, new PassThrough(), false)
    .catch((error: { message?: string }) => {
      const advice = "Sending and reading files needs the rights get and create on pods/exec.";
      throw new JobError("InvalidSpec", `The pod ${pod} cannot be reached: ${error.message}. ${advice}`);
    });
  socket.on("message", () => stdout.writableNeedDrain && socket.pause());
  stdout.on("drain", () => socket.resume());
  socket.on("close", () => stdout.end());

  const send = async (content: Content): Promise<boolean> => {
    for await (const frame of framed(content)) {
      const error = await new Promise((sent) => socket.send(Buffer.concat([STDIN_CHANNEL, frame]), sent));
      if (error) return false;
    }
    return true;
  };
  const sendAll = async (): Promise<void> => {
    if (!(await send([Buffer.from(JSON.stringify(request))]))) return;
    for (const file of files) if (!(await send(file))) return;
  };
  sendAll().catch((error: Error) => stdout.destroy(error));
  try {
    yield* new MessageReader(stdout).message();
  } catch (error) {
    if (!(error instanceof CutShort)) throw error;
    throw new JobError(
      "StorageFailed",
      complaint.replace(COMPLAINT_END, "").trim() || `The connection to the pod ${pod} was cut. Try again.`,
    );
  } finally {
    socket.terminate();
  }
}
