import type { IncomingMessage } from "node:http";
import { type Call, post, StatusError } from "../../platform/transport/client.ts";
import { BUSY_STATUS, SILENT_HOST_MS } from "./wire.ts";

/** Undefined if the host is busy with others. That is no failure, and it has let the request wait already. */
export function askHost(call: Omit<Call, "timeoutMs">): Promise<IncomingMessage | undefined> {
  return post({ ...call, timeoutMs: SILENT_HOST_MS }).catch((error: unknown) => {
    if (error instanceof StatusError && error.status === BUSY_STATUS) return undefined;
    throw error;
  });
}
