/** Finds and merges kubeconfigs as kubectl does. The library would let the last file choose the cluster. */
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { parse } from "yaml";
import { KubeConfig } from "../../platform/kube/library.ts";
import { proxyFor } from "./proxy.ts";

export function loadKubeconfig(given: string | undefined, environment: NodeJS.ProcessEnv): KubeConfig {
  const { KUBECONFIG, KUBERNETES_SERVICE_HOST } = environment;
  const listed = KUBECONFIG ? KUBECONFIG.split(delimiter) : [join(homedir(), ".kube/config")];
  const files = given === undefined ? listed.filter((file) => existsSync(file)) : [given];
  const config = new KubeConfig();
  if (files.length > 0) merge(config, files.map(readKubeconfig));
  else if (KUBERNETES_SERVICE_HOST) config.loadFromCluster();
  else throw new Error("there is none. Set KUBECONFIG, or give --kubeconfig.");
  config.clusters = config.clusters.map((cluster) => ({
    ...cluster,
    proxyUrl: cluster.proxyUrl || proxyFor(cluster.server, environment),
  }));
  return config;
}

function readKubeconfig(file: string): KubeConfig {
  const config = new KubeConfig();
  const text = readFileSync(file, "utf8");
  if (parse(text) !== null) config.loadFromString(text);
  config.makePathsAbsolute(dirname(file));
  return config;
}

/** The first file that has a name, or a current context, wins. */
function merge(config: KubeConfig, parts: readonly KubeConfig[]): void {
  config.loadFromOptions({
    clusters: firstOfEachName(parts.flatMap(({ clusters }) => clusters)),
    users: firstOfEachName(parts.flatMap(({ users }) => users)),
    contexts: firstOfEachName(parts.flatMap(({ contexts }) => contexts)),
    currentContext: parts.find(({ currentContext }) => currentContext)?.currentContext ?? "",
  });
}

function firstOfEachName<Item extends { name: string }>(items: readonly Item[]): Item[] {
  return items.filter((item) => items.find(({ name }) => name === item.name) === item);
}
