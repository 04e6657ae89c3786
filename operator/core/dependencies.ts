/** `spec.after`. */

import type { Draft } from "./draft.ts";
import { fail } from "./ending.ts";
import { noteResumption } from "./lifecycle.ts";
import type { Facts, Job } from "./model.ts";

/** Each change to a dependency wakes the job, so this is only a safety net. */
const REVIEW_MS = 60_000;

/** The names of the jobs that it has not seen succeed, as far as its stored status says. */
export function unmetDependenciesOf({ spec, status }: Pick<Job, "spec" | "status">): string[] {
  return [...new Set(spec.after)].filter((name) => !status.dependenciesMet?.includes(name));
}

/** A suspended job takes note too, since a job that has succeeded may be gone when it is resumed. */
export function watchDependencies(draft: Draft): void {
  const { status, facts } = draft;
  const unmet = unmetDependenciesOf(facts.job);
  const phaseOf = (name: string): string | undefined => facts.neighbour(name)?.status.phase;
  const met = unmet.filter((name) => phaseOf(name) === "Succeeded");
  if (met.length > 0) status.dependenciesMet = [...(status.dependenciesMet ?? []), ...met];
  const failed = unmet.find((name) => phaseOf(name) === "Failed");
  const cycle = failed === undefined && unmet.length > 0 ? cycleThrough(facts) : undefined;
  if (failed !== undefined)
    giveUp(
      draft,
      `The job ${failed}, which must succeed first, has failed. Mend that one, and apply both again.`,
    );
  else if (cycle)
    giveUp(
      draft,
      `The jobs wait for each other: ${cycle.join(" after ")}. Take one of these out of spec.after.`,
    );
}

/**
 * A job that exists has deadlines of its own, so only the wait for one that does not has a limit. The job stays here for
 * one more pass after the last success, since it joins the queue only once that is stored.
 */
export function awaitDependencies(draft: Draft): void {
  const { status, facts } = draft;
  const unmet = unmetDependenciesOf({ spec: facts.job.spec, status });
  const missing = unmet.find((name) => !facts.neighbour(name));
  const kind = missing === undefined ? "Dependency" : "Fault";
  const { faultSeconds } = facts.policy.deadlines;
  const isOngoing = status.waiting?.for === kind;
  const since = (isOngoing ? status.waiting?.since : undefined) ?? draft.now;
  noteResumption(draft);
  status.phase = "Queued";
  status.waiting = { for: kind, since };
  status.message =
    missing === undefined
      ? `The job waits until ${unmet.join(", ") || "its dependencies"} ${unmet.length === 1 ? "has" : "have"} succeeded.`
      : `The job waits for the job ${missing}, which does not exist. The job fails if this lasts ${faultSeconds} s.`;
  if (!isOngoing)
    draft.tell(missing === undefined ? "Normal" : "Warning", "WaitingForDependency", status.message);
  draft.isDue(facts.nowMs + REVIEW_MS);
  if (missing !== undefined && draft.isDue(Date.parse(since) + 1000 * faultSeconds))
    giveUp(
      draft,
      `The job ${missing}, which must succeed first, did not appear within ${faultSeconds} s. Check its name in spec.after.`,
    );
}

/** The names along a shortest way from the job back to itself. */
function cycleThrough({ job, neighbour }: Facts): string[] | undefined {
  const reachedFrom = new Map<string, string>();
  const open = [job];
  // The loop goes on to what it adds.
  for (const waiter of open) {
    for (const name of unmetDependenciesOf(waiter).filter((each) => !reachedFrom.has(each))) {
      reachedFrom.set(name, waiter.name);
      const next = name === job.name ? undefined : neighbour(name);
      if (next) open.push(next);
    }
  }
  if (!reachedFrom.has(job.name)) return undefined;
  const way = [job.name];
  for (
    let name = reachedFrom.get(job.name);
    name !== undefined && name !== job.name;
    name = reachedFrom.get(name)
  )
    way.unshift(name);
  return [job.name, ...way];
}

function giveUp(draft: Draft, message: string): void {
  fail(draft, { reason: "DependencyFailed", message });
}
