import { createHash, createHmac, timingSafeEqual } from "node:crypto";

/** Tokens are derived, so the operator can check one without the right to read any job's Secret. */
export function appMasterTokenOf(key: string, jobUid: string): string {
  return createHmac("sha256", key).update(jobUid).digest("hex");
}

/** One way only: an AppMaster knows its workers' token, and they cannot learn its own. */
export function workerTokenOf(appMasterToken: string): string {
  return createHmac("sha256", appMasterToken).update("worker").digest("hex");
}

/** Compares in constant time. Hashing first makes the lengths equal. */
export function tokensMatch(given: string, expected: string): boolean {
  const hash = (token: string): Buffer => createHash("sha256").update(token).digest();
  return timingSafeEqual(hash(given), hash(expected));
}
