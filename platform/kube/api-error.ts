export class ApiError extends Error {
  readonly status: number;
  /** The API server's word for it, such as `AlreadyExists`. */
  readonly reason: string | undefined;
  readonly retryAfterMs: number | undefined;

  constructor(status: number, body: { reason?: string; message?: string }, retryAfterMs?: number) {
    super(body.message ?? `the API server answered ${status}`);
    this.status = status;
    this.reason = body.reason;
    this.retryAfterMs = retryAfterMs;
  }
}

/** Resolves to undefined when the API server answers with one of these reasons. */
export function unless<Reply>(reasons: readonly string[], call: Promise<Reply>): Promise<Reply | undefined> {
  return call.catch((error: unknown) => {
    if (error instanceof ApiError && reasons.includes(error.reason ?? "")) return undefined;
    throw error;
  });
}
