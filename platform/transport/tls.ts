/** TLS 1.3 without certificates. Each side proves that it has a key, which is derived from the token of the calls. */
import { createHmac } from "node:crypto";
import type { RequestListener } from "node:http";
import { Agent, createServer, type Server } from "node:https";

const SUITE = { minVersion: "TLSv1.3", ciphers: "TLS_AES_128_GCM_SHA256" } as const;

/** A client says who it is before anything is encrypted. Undefined refuses it. */
export type TokenOf = (identity: string) => string | undefined;

export function tlsServer(tokenOf: TokenOf, listener: RequestListener): Server {
  const pskCallback = (_socket: unknown, identity: string): Buffer | null => {
    const token = tokenOf(identity);
    return token === undefined ? null : keyOf(token);
  };
  return createServer({ ...SUITE, pskCallback }, listener);
}

export function tlsAgent(
  identity: string,
  token: string,
  pooling: { keepAlive: boolean; timeout: number },
): Agent {
  return new Agent({
    ...SUITE,
    ...pooling,
    pskCallback: () => ({ identity, psk: keyOf(token) }),
    // A server without the key could offer a certificate instead. With no authority to trust, every one is refused.
    ca: [],
    rejectUnauthorized: true,
    checkServerIdentity: () => undefined,
    maxCachedSessions: 0,
  });
}

function keyOf(token: string): Buffer {
  return createHmac("sha256", token).update("the key of TLS").digest();
}
