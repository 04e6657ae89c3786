import { systemClock } from "../platform/clock.ts";
import { KubeClient } from "../platform/kube/client.ts";
import { readDefaultsRole } from "../platform/kube/installation.ts";
import { KubeConfig } from "../platform/kube/library.ts";
import { createLogger } from "../platform/logger.ts";
import { httpUrl, listen } from "../platform/transport/server.ts";
import { Controller } from "./controller.ts";
import { type Candidate, Election } from "./kube/election.ts";
import { KubeCluster } from "./kube/kube-cluster.ts";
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
  const controller = (): Controller | undefined => (leading?.isReady ? leading : undefined);
  const metrics = new Metrics(() => controller()?.jobs);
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
      const cluster = new KubeCluster({ client, clock, settings, signingKey, installation, log });
      leading = new Controller({ cluster, clock, policy: { image, deadlines }, caps, metrics, log });
      term.addEventListener("abort", () => {
        leading = undefined;
      });
      void leading.run(term);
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
  await election.run(stopping.signal);
  server.close();
}
