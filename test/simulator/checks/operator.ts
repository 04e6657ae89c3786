/** What must hold of everything that the operator decides or writes. */
import { DEFAULT_MAX_PODS } from "../../../api/defaults.ts";
import { ROLES } from "../../../api/names.ts";
import { isActive, isFinished, type JobStatus } from "../../../api/status.ts";
import type { Decision, Facts, Job, PodOrder } from "../../../operator/core/model.ts";
import type { World } from "../world/world.ts";
import { must } from "./ledger.ts";

export function checkDecision({ nowMs }: Facts, { status, wakeAtMs, create }: Decision): void {
  must(status.message, "a status must say what the job does or waits for");
  must(isActive(status.phase) || create.length === 0, "only an active job may get pods");
  if (isFinished(status.phase) || status.phase === "Suspended") return;
  must(Number.isFinite(wakeAtMs) && wakeAtMs > nowMs, "every unfinished job must have a wake-up time");
}

export function checkStatusChange(world: World, job: Job, next: JobStatus): void {
  const { status } = job;
  const simulated = world.jobs.get(job.uid);
  must(simulated, "a status must belong to a job");
  const { ledger, output } = simulated;
  must(!isFinished(status.phase) || next.phase === status.phase, "a finished job must stay as it is");
  must((next.runtime?.epoch ?? 0) >= (status.runtime?.epoch ?? 0), "the epoch must never go back");
  must(next.phase !== "Succeeded" || output.isPublished, "a job that succeeded must have its whole output");
  const isStopped = next.phase === "Suspended" || next.phase === "Queued";
  must(!isStopped || ledger.commitEpochs.size === 0, "a commit must not be interrupted");
  if (isActive(next.phase) && !isActive(status.phase)) checkCaps(world, job);

  if (next.runtime?.commitEpoch !== undefined) ledger.commitEpochs.add(next.runtime.commitEpoch);
  if (isFinished(next.phase)) ledger.finishedAtMs ??= world.clock.nowMs;
  for (const role of ROLES) {
    ledger.mostPods[role] = Math.max(ledger.mostPods[role], job.spec[role]?.maxPods ?? DEFAULT_MAX_PODS);
  }
}

function checkCaps({ api, scenario }: World, { namespace }: Job): void {
  // One that is suspended has given up its seat, even before its status says so.
  const active = [...api.jobs.values()].filter(
    ({ status, spec, generation }) =>
      isActive(status.phase) && !spec.suspend && status.observedGeneration === generation,
  );
  const neighbours = active.filter((other) => other.namespace === namespace);
  const { overall, perNamespace } = scenario.caps;
  must(overall === 0 || active.length < overall, "the cluster's cap on running jobs must hold");
  must(perNamespace === 0 || neighbours.length < perNamespace, "a namespace's cap on running jobs must hold");
}

export function checkPodOrder({ api, jobs }: World, job: Job, { role, name }: PodOrder): void {
  const stored = api.jobs.get(job.uid)?.status.runtime?.epoch;
  if (role === "appmaster") {
    must(
      stored === undefined || Number(name.split("-")[1]) <= stored,
      "an epoch must be stored before its pod is made",
    );
    return;
  }
  const peers = api.podsOf(job.uid).filter((pod) => pod.role === role && pod.goneByMs === undefined);
  must(peers.length < (jobs.get(job.uid)?.ledger.mostPods[role] ?? 0), "maxPods must cap a role's pods");
}
