import { type IncomingMessage, type OutgoingHttpHeaders, request as plainRequest } from "node:http";
import { pipeline } from "node:stream/promises";
import { SILENCE_MS } from "./download.ts";

export type Content = Iterable<Uint8Array>;

/** Resolves when the answer starts, whatever its status. Its bytes come as they were sent, and are never unpacked. */
export async function exchange(
  method: string,
  url: string,
  headers: OutgoingHttpHeaders,
  content: Content,
): Promise<IncomingMessage> {
  const request = new URL(url).protocol === "https:" ? (await import("node:https")).request : plainRequest;
  return new Promise((resolve, reject) => {
    const outgoing = request(url, { method, headers, timeout: SILENCE_MS }, resolve);
    outgoing.on("timeout", () => outgoing.destroy(silence()));
    pipeline(content, outgoing.on("error", reject)).catch(reject);
  });
}

/** Undefined for a body that is no JSON, such as a proxy's page. */
export function jsonIn(body: Buffer): unknown {
  try {
    return JSON.parse(String(body));
  } catch {
    return undefined;
  }
}

function silence(): Error {
  return Object.assign(new Error(`silent for ${SILENCE_MS / 1000} s`), { code: "ETIMEDOUT" });
}
