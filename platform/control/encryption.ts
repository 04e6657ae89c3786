/** The operator serves many jobs, so a caller's identity in TLS says whose token is the key. */
import { appMasterTokenOf, workerTokenOf } from "../transport/tokens.ts";

/** The chart's Service and NetworkPolicy name it too. */
export const TLS_PORT = 8443;

/** A replica passes calls on to the leader. */
export type Caller =
  { program: "appmaster" | "worker"; jobUid: string } | { program: "replica"; jobUid?: undefined };

export function encryptedControlUrl(plainUrl: string, { program, jobUid = "" }: Caller): string {
  return `https://${program}.${jobUid}@${new URL(plainUrl).hostname}:${TLS_PORT}`;
}

export function tokenOfIdentity(signingKey: string, identity: string): string | undefined {
  const [program, jobUid = ""] = identity.split(".");
  if (program === "replica") return signingKey;
  if (program === "appmaster") return appMasterTokenOf(signingKey, jobUid);
  return program === "worker" ? workerTokenOf(appMasterTokenOf(signingKey, jobUid)) : undefined;
}
