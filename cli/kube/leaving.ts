/** What a command still does in the cluster when it is stopped. */
import { constants } from "node:os";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

const duties = new Set<() => unknown>();
let isLeaving = false;

/** Returns the function that takes the duty back. */
export function beforeLeaving(duty: () => unknown): () => void {
  duties.add(duty);
  return () => duties.delete(duty);
}

/** A second signal does not wait. */
export function leaveOnSignals(): void {
  for (const signal of SIGNALS) process.on(signal, () => leave(128 + constants.signals[signal]));
}

export async function leave(code: number): Promise<never> {
  const pending = isLeaving ? [] : [...duties];
  isLeaving = true;
  await Promise.allSettled(pending.map(async (duty) => duty()));
  process.exit(code);
}
