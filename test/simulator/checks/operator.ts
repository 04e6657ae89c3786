/** What must hold of everything that the operator decides or writes. */
import { DEFAULT_MAX_PODS } from "../../../api/defaults.ts";
import { ROLES } from "../../../api/names.ts";
import { isActive, isFinished, type JobStatus } from "../../../api/status.ts";
import type { Decision, Facts, Job, PodOrder } from "../../../operator/core/model.ts";
import { present } from "../../../platform/assert.ts";
import type { World } from "../world/world.ts";
import { checkResult } from "./appmaster.ts";

export function checkDecision(world: World, { nowMs }: Facts, { status, wakeAtMs, create }: Decision): void {
  world.must(status.message, "a status must say what the job does or waits for");
  world.must(isActive(status.phase) || create.length === 0, "only an active job may get pods");
  if (isFinished(status.phase) || status.phase === "Suspended") return;
  world.must(Number.isFinite(wakeAtMs) && wakeAtMs > nowMs, "every unfinished job must have a wake-up time");
}

export function checkStatusChange(world: World, job: Job, next: JobStatus): void {
  const { status } = job;
  const simulated = present(world.jobs.get(job.uid), "a stored job's workload");
  const { ledger } = simulated;
  world.must(!isFinished(status.phase) || next.phase === status.phase, "a finished job must stay as it is");
  world.must((next.runtime?.epoch ?? 0) >= (status.runtime?.epoch ?? 0), "the epoch must never go back");
  if (next.phase === "Succeeded" && status.phase !== "Succeeded") checkResult(world, simulated, next);
  const isStopped = next.phase === "Suspended" || next.phase === "Queued";
  world.must(!isStopped || ledger.commitEpochs.size === 0, "a commit must not be interrupted");
  if (isActive(next.phase) && !isActive(status.phase)) checkCaps(world, job);

  if (next.runtime?.commitEpoch !== undefined) ledger.commitEpochs.add(next.runtime.commitEpoch);
  if (isFinished(next.phase)) ledger.finishedAtMs ??= world.clock.nowMs;
  for (const role of ROLES) {
    ledger.mostPods[role] = Math.max(ledger.mostPods[role], job.spec[role]?.maxPods ?? DEFAULT_MAX_PODS);
  }
}

function checkCaps(world: World, { namespace }: Job): void {
  const { api, scenario } = world;
  // One that is suspended has given up its seat, even before its status says so.
  const active = [...api.jobs.values()].filter(
    ({ status, spec, generation }) =>
      isActive(status.phase) && !spec.suspend && status.observedGeneration === generation,
  );
  const neighbours = active.filter((other) => other.namespace === namespace);
  const { overall, perNamespace } = scenario.caps;
  world.must(overall === 0 || active.length < overall, "the cluster's cap on running jobs must hold");
  world.must(
    perNamespace === 0 || neighbours.length < perNamespace,
    "a namespace's cap on running jobs must hold",
  );
}

export function checkPodOrder(world: World, job: Job, { role, name }: PodOrder): void {
  const { api, jobs } = world;
  const stored = api.jobs.get(job.uid)?.status.runtime?.epoch;
  if (role === "appmaster") {
    world.must(
      stored === undefined || Number(name.split("-")[1]) <= stored,
      "an epoch must be stored before its pod is made",
    );
    return;
  }
  const peers = api.podsOf(job.uid).filter((pod) => pod.role === role && pod.goneByMs === undefined);
  world.must(
    peers.length < (jobs.get(job.uid)?.ledger.mostPods[role] ?? 0),
    "maxPods must cap a role's pods",
  );
}
