/**
 * A NameNode honours `renameoptions`, and names the cause of a failure. HttpFS ignores them: it never replaces a file,
 * and answers each failure with `{"boolean":false}`.
 */

import { addressOf } from "./address.ts";
import type { Call } from "./call.ts";
import { ask } from "./client.ts";
import { except, MISSING } from "./failures.ts";
import { doneReply } from "./replies.ts";

function renameCall(path: string, to: string, renameoptions: "OVERWRITE" | "NONE"): Call {
  // HttpFS trims each parameter, so a slash guards a space at the name's end. Both servers drop the slash.
  const destination = `${addressOf(to).inside}/`;
  return { method: "PUT", op: "RENAME", path, params: { destination, renameoptions } };
}

/** Returns false if the file or the new name's folder is missing, or if that name is taken. */
export async function moveIfFree(path: string, to: string): Promise<boolean> {
  const reply = await ask(renameCall(path, to, "NONE"), doneReply).catch(
    except(...MISSING, "FileAlreadyExistsException"),
  );
  return reply !== undefined && reply.boolean !== false;
}

/** Returns false if it did not take place. Through HttpFS, that is also so when the name is taken. */
export async function moveOver(path: string, to: string): Promise<boolean> {
  const reply = await ask(renameCall(path, to, "OVERWRITE"), doneReply).catch(except(...MISSING));
  return reply !== undefined && reply.boolean !== false;
}
