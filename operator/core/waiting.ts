/** How long a job may wait for its turn or its pods, and when an Event tells of its wait. */
import { isDeepStrictEqual } from "node:util";
import { clip } from "../../api/limits.ts";
import type { WaitKind } from "../../api/status.ts";
import type { Draft } from "./draft.ts";
import { fail } from "./ending.ts";
import type { Deadlines, FaultCause, PoolKey } from "./model.ts";

type PodWaitKind = Exclude<WaitKind, "Storage" | "Dependency">;

export interface Wait {
  kind: PodWaitKind;
  message: string;
  /** Set where the kind is `Fault`. */
  fault?: { pool: PoolKey; cause: FaultCause };
}

const DEADLINE_OF: Record<PodWaitKind, keyof Deadlines> = {
  Turn: "queueSeconds",
  Quota: "queueSeconds",
  Capacity: "queueSeconds",
  Start: "startSeconds",
  Fault: "faultSeconds",
};

export function waitFor(draft: Draft, wait: Wait): void {
  const { status, facts } = draft;
  const { kind, message, fault } = wait;
  const { deadlines } = facts.policy;
  const seconds = deadlines[DEADLINE_OF[kind]];
  const ongoing = status.waiting?.for === kind ? status.waiting : undefined;
  const since = ongoing?.since ?? draft.now;
  const isTrouble = kind !== "Start" && kind !== "Turn";
  const told = isTrouble ? `${message} The job fails if this lasts ${seconds} s.` : message;

  const isNewWait = !ongoing && kind !== "Start";
  if (isNewWait || isNewFault(draft, wait))
    draft.tell(isTrouble ? "Warning" : "Normal", `WaitingFor${kind}`, told);
  status.waiting = { for: kind, since };
  status.message = clip(told);
  if (status.runtime) {
    status.runtime.stalledSince ??= since;
    status.runtime.fault = fault;
  }

  const stalledSince = status.runtime?.stalledSince ?? since;
  const hasLasted = (from: string, limit: number): boolean => draft.isDue(Date.parse(from) + 1000 * limit);
  if (hasLasted(since, seconds)) giveUp(draft, wait, seconds);
  else if (hasLasted(stalledSince, deadlines.queueSeconds)) giveUp(draft, wait, deadlines.queueSeconds);
}

export function isNewFault({ facts }: Draft, { fault }: Wait): boolean {
  return fault !== undefined && !isDeepStrictEqual(fault, facts.job.status.runtime?.fault);
}

function giveUp(draft: Draft, wait: Wait, seconds: number): void {
  const message = `The job gave up after waiting for ${seconds} s. ${wait.message}`;
  fail(draft, { reason: "WaitedTooLong", message });
}
