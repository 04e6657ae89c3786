import { systemClock } from "../platform/clock.ts";
import { TLS_PORT, tokenOfIdentity } from "../platform/control/encryption.ts";
import { KubeClient } from "../platform/kube/client.ts";
import { readDefaultsRole } from "../platform/kube/installation.ts";
import { KubeConfig } from "../platform/kube/library.ts";
import { createLogger } from "../platform/logger.ts";
import { httpUrl, listen } from "../platform/transport/server.ts";
import { Controller } from "./controller.ts";
import { CronController } from "./cron/cron-controller.ts";
import { type Candidate, Election } from "./kube/election.ts";
import { KubeCluster } from "./kube/kube-cluster.ts";
import { KubeCronCluster } from "./kube/kube-cron-cluster.ts";
import { loadSigningKey } from "./kube/signing-key.ts";
import { Metrics } from "./metrics.ts";
import { operatorRoutes } from "./routes.ts";
import { readSettings } from "./settings.ts";

/** One replica of the operator. It serves from the start, and acts only while it holds the Lease. */
export async function runOperator(): Promise<void> {
  const settings = readSettings(process.env);
  const { name, namespace, podName, podIp, port, image, deadlines, caps } = settings;
  const clock = systemClock;
  const log = createLogger({ pod: podName });
  const stopping = new AbortController();
  process.on("SIGTERM", () => stopping.abort());

  let leading: Controller | undefined;
  let scheduling: CronController | undefined;
  const controller = (): Controller | undefined => (leading?.isReady ? leading : undefined);
  const metrics = new Metrics(
    () => controller()?.jobs,
    () => scheduling?.cronJobs,
  );
  const config = new KubeConfig();
  config.loadFromDefault();
  const client = new KubeClient(config, (method, status) => metrics.observeRequest(method, status));
  const signingKey = await loadSigningKey(client, namespace, name);
  const installation = (await readDefaultsRole(client)).metadata.uid;

  const candidate: Candidate = {
    namespace,
    leaseName: name,
    identity: podName,
    url: httpUrl(podIp, port),
    // Each term starts from a fresh list, so nothing that an earlier term believed can mislead it.
    onElected: (term) => {
      const setup = { client, clock, settings, signingKey, installation, log };
      const cluster = new KubeCluster(setup);
      const schedules = new CronController({
        cluster: new KubeCronCluster(setup, cluster),
        clock,
        log,
        onEvent: (event) => metrics.observeCronEvent(event),
      });
      scheduling = schedules;
      leading = new Controller({
        cluster,
        clock,
        policy: { image, deadlines, isEncrypted: settings.encryption },
        caps,
        metrics,
        log,
        schedules,
      });
      term.addEventListener("abort", () => {
        leading = undefined;
        scheduling = undefined;
      });
      void leading.run(term).then(() => schedules.run(term));
    },
  };
  const election = new Election(client, clock, candidate, log);
  const routes = operatorRoutes({
    signingKey,
    metrics,
    controller,
    isReady: () => election.hasSeenLease,
    leaderUrl: () => election.leaderUrl,
  });
  const server = await listen(routes, port);
  // Both are always open, since a job keeps the way in which it started.
  const tlsServer = await listen(routes, TLS_PORT, undefined, (identity) =>
    tokenOfIdentity(signingKey, identity),
  );
  await election.run(stopping.signal);
  server.close();
  tlsServer.close();
}
