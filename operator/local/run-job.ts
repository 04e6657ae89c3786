/** The operator for one job on one machine. */
import { randomBytes, randomUUID } from "node:crypto";
import { DEFAULT_STORAGE_WAIT_SECONDS } from "../../api/defaults.ts";
import { isCommitting } from "../../api/status.ts";
import { AwakeClock } from "../../platform/awake-clock.ts";
import { systemClock } from "../../platform/clock.ts";
import { controlRoutes } from "../../platform/control/routes.ts";
import { ControlService, type Granter } from "../../platform/control/service.ts";
import type { Log } from "../../platform/log.ts";
import type { JobEnd, Progress } from "../../platform/protocol/control.ts";
import { listen } from "../../platform/transport/server.ts";
import { Controller } from "../controller.ts";
import { failureIn } from "../core/ending.ts";
import type { Deadlines, Job } from "../core/model.ts";
import { NO_METRICS } from "../observers.ts";
import { LOOPBACK, launch } from "./launch.ts";
import { LocalCluster } from "./local-cluster.ts";
import type { LocalJob } from "./local-job.ts";
import { localSpec } from "./local-spec.ts";

/** The pace of the progress bars. */
const HOLD_MS = 200;
const DAY_SECONDS = 86_400;
/** No chart is there to raise these, and whoever waits can press Ctrl-C. */
const DEADLINES: Omit<Deadlines, "storageSeconds"> = {
  faultSeconds: DAY_SECONDS,
  startSeconds: DAY_SECONDS,
  queueSeconds: DAY_SECONDS,
};

export interface LocalEnd extends JobEnd {
  jobUid: string;
  /** An AppMaster was lost and no commit began, so the job's staging may be left with nobody to remove it. */
  mayHaveLeftStaging: boolean;
  hadLeaveToCommit: boolean;
}

/**
 * Resolves when the job has ended, and no process or scratch file of it is left. The signal cancels it, unless its
 * commit has begun: that is allowed to end, for as long as its storage answers.
 */
export async function runJob(local: LocalJob, cancel: AbortSignal): Promise<LocalEnd> {
  const clock = new AwakeClock(systemClock);
  const signingKey = randomBytes(32).toString("hex");
  const job = jobOf(local, clock.now());
  const term = new AbortController();
  const ended = new Promise((resolve) => term.signal.addEventListener("abort", resolve));
  const cluster = new LocalCluster({
    job,
    clock,
    launch: (current, order) => launch(current, order, { ...local, controlUrl: server.url, signingKey }),
    onJobReport: (text) => local.onHistory?.(text),
    onEvent: ({ reason, message }) => reason === "WaitingForStorage" && local.onLog(message),
    onEnd: () => term.abort(),
  });
  const deadlines = {
    ...DEADLINES,
    storageSeconds: local.storageWaitSeconds ?? DEFAULT_STORAGE_WAIT_SECONDS,
  };
  const controller = new Controller({
    cluster,
    clock,
    policy: { image: local.entry, deadlines, machine: { workers: local.workers } },
    caps: { overall: 0, perNamespace: 0 },
    metrics: NO_METRICS,
    log: warningsTo(local.onLog),
  });

  let progress: Progress | undefined;
  const granter = following(controller, (latest) => {
    progress = latest;
    local.onProgress(latest);
  });
  const control = new ControlService(clock, granter, HOLD_MS);
  const server = await listen(controlRoutes(control, signingKey), 0, LOOPBACK);
  cancel.addEventListener("abort", () => cluster.cancel());
  if (cancel.aborted) cluster.cancel();
  await controller.run(term.signal);
  await ended;
  server.close();
  clock.stop();

  const { status } = cluster.job;
  const mayHaveLeftStaging = cluster.hasLostAppMaster && !isCommitting(status);
  return {
    jobUid: job.uid,
    progress,
    failure: failureIn(status),
    mayHaveLeftStaging,
    hadLeaveToCommit: isCommitting(status),
  };
}

function jobOf({ name, spec }: LocalJob, nowMs: number): Job {
  return {
    uid: randomUUID(),
    name,
    namespace: "local",
    resourceVersion: "1",
    generation: 1,
    createdAtMs: nowMs,
    isDeleted: false,
    spec: localSpec(spec),
    status: {},
  };
}

function following(granter: Granter, onProgress: (progress: Progress) => void): Granter {
  return {
    mailbox: (jobUid) => granter.mailbox(jobUid),
    wake: (jobUid) => {
      const progress = granter.mailbox(jobUid).latest?.state.progress;
      if (progress) onProgress(progress);
      granter.wake(jobUid);
    },
  };
}

function warningsTo(onLog: (line: string) => void): Log {
  const warn = (fields: object, message: string): void =>
    onLog(`Warning: ${message}: ${JSON.stringify(fields)}`);
  return { info: () => {}, warn, error: warn };
}
