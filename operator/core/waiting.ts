/** What a job does or waits for, in words, and how long it may wait. */
import { clip } from "../../api/limits.ts";
import { type PodRole, ROLES } from "../../api/names.ts";
import type { JobStatus, WaitKind } from "../../api/status.ts";
import type { JobState } from "../../platform/protocol/control.ts";
import { appMasterPod, reportedState } from "./appmaster.ts";
import type { Draft } from "./draft.ts";
import { fail, stopWaiting } from "./lifecycle.ts";
import type { Deadlines, Obstacle, Pod } from "./model.ts";

interface Wait {
  kind: WaitKind;
  message: string;
}

const DEADLINE_OF: Record<WaitKind, keyof Deadlines> = {
  Turn: "queueSeconds",
  Quota: "queueSeconds",
  Capacity: "queueSeconds",
  Start: "startSeconds",
  Fault: "faultSeconds",
};

/**
 * Of several pods' obstacles, the one to tell of. A fault needs someone's help, and a start ends by itself. A pod
 * that waits for a node has passed the quota, so the nodes are what its job lacks.
 */
const URGENCY: Obstacle["kind"][] = ["Fault", "Start", "Capacity", "Quota"];

export function explain(draft: Draft): void {
  const state = reportedState(draft);
  const { status } = draft;
  if (!state) {
    const pod = appMasterPod(draft);
    // A new leader has not heard from the AppMaster yet, which says nothing about the job.
    if (pod?.state.is === "running" && status.phase !== "Starting" && !status.waiting) return;
    waitFor(draft, obstacleOf(draft, "appmaster", pod ? [pod] : [], !pod));
  } else if (state.stage === "planning") {
    waitFor(draft, { kind: "Start", message: "The AppMaster is listing the input and planning the tasks." });
  } else if (state.starvedOf) {
    waitFor(draft, workerObstacle(draft, state, state.starvedOf));
  } else {
    goOn(draft, state);
  }
}

/** The job has pods to work with, though others may be held up. */
function goOn(draft: Draft, state: JobState): void {
  const { status, facts } = draft;
  stopWaiting(status);
  const held = ROLES.map((role) => workerObstacle(draft, state, role)).find(({ kind }) => kind !== "Start");
  const doing =
    state.stage === "ready"
      ? `Committing to ${facts.job.spec.output.path}.`
      : (state.doing ?? progressText(status));
  if (held?.kind === "Fault" && !wasTold(draft, held)) draft.tell("Warning", "PodCannotStart", held.message);
  status.message = clip(held ? `${doing} ${held.message}` : doing);
}

export function waitFor(draft: Draft, { kind, message }: Wait): void {
  const { status, facts } = draft;
  const isNew = status.waiting?.for !== kind;
  const isTrouble = kind !== "Start" && kind !== "Turn";
  const told = isTrouble
    ? `${message} The job fails if this lasts ${facts.deadlines[DEADLINE_OF[kind]]} s.`
    : message;
  if (isNew ? kind !== "Start" : kind === "Fault" && !wasTold(draft, { kind, message }))
    draft.tell(isTrouble ? "Warning" : "Normal", `WaitingFor${kind}`, told);
  const since = (!isNew && status.waiting?.since) || draft.now;
  status.waiting = { for: kind, since };
  status.message = clip(told);
  if (status.runtime) status.runtime.stalledSince ??= since;

  const limits: [string, number][] = [
    [since, facts.deadlines[DEADLINE_OF[kind]]],
    [status.runtime?.stalledSince ?? since, facts.deadlines.queueSeconds],
  ];
  const [, seconds] = limits.find(([from, limit]) => draft.isDue(Date.parse(from) + 1000 * limit)) ?? [];
  if (seconds === undefined) return;
  fail(draft, {
    reason: "WaitedTooLong",
    message: `The job gave up after waiting for ${seconds} s. ${message}`,
  });
}

/** Only the words before the colon count. What Kubernetes says after it changes with each of its tries. */
function wasTold({ facts }: Draft, { message }: Wait): boolean {
  return facts.job.status.message?.includes(message.split(":")[0] ?? message) ?? false;
}

function workerObstacle(draft: Draft, state: JobState, role: PodRole): Obstacle {
  const wanted = new Set(state.pods?.filter((request) => request.role === role).map(({ slot }) => slot));
  const pods = draft.facts.pods.filter(({ slot }) => wanted.has(slot));
  return obstacleOf(draft, role, pods, pods.length < wanted.size);
}

function obstacleOf(draft: Draft, role: PodRole, pods: readonly Pod[], isOneMissing: boolean): Obstacle {
  const obstacles = pods.flatMap(({ state }): Obstacle[] => {
    if (state.is === "running") return [{ kind: "Start", message: "has yet to report." }];
    return "obstacle" in state ? [state.obstacle] : [];
  });
  const refusal = isOneMissing ? draft.facts.refusals[role] : undefined;
  if (refusal)
    obstacles.push({ kind: refusal.kind === "Quota" ? "Quota" : "Fault", message: refusal.message });
  const [first] = obstacles.sort((a, b) => URGENCY.indexOf(a.kind) - URGENCY.indexOf(b.kind));
  const subject = role === "appmaster" ? "The AppMaster's pod" : `A ${role} pod`;
  // One text for every step of an ordinary start, since each change costs a write of the status.
  if (!first || first.kind === "Start") return { kind: "Start", message: `${subject} is starting.` };
  return { kind: first.kind, message: `${subject} ${first.message}` };
}

function progressText({ map, reduce }: JobStatus): string {
  const maps = `${map?.succeeded} of ${map?.total} maps`;
  return reduce?.total
    ? `${maps} and ${reduce.succeeded} of ${reduce.total} reducers are done.`
    : `${maps} are done.`;
}
