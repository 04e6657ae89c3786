/** Finds and merges kubeconfigs as kubectl does. The library would let the last file choose the cluster. */

import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { parse } from "yaml";
import * as z from "zod";
import { validate } from "../../api/validation.ts";
import { KubeConfig } from "../../platform/kube/library.ts";
import { proxyFor } from "./proxy.ts";

const entriesSchema = z.array(z.object({ name: z.unknown().optional() })).nullish();
const namesSchema = z.object({ clusters: entriesSchema, users: entriesSchema, contexts: entriesSchema });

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

interface KubeconfigFile {
  /** Its whole entries. kubectl minds a half-written one only if that is in use. */
  config: KubeConfig;
  names: z.infer<typeof namesSchema>;
}

function readKubeconfig(file: string): KubeconfigFile {
  const config = new KubeConfig();
  const text = readFileSync(file, "utf8");
  const content: unknown = parse(text);
  if (content !== null) config.loadFromString(text, { onInvalidEntry: "filter" });
  config.makePathsAbsolute(dirname(file));
  return { config, names: validate(namesSchema, content ?? {}) };
}

/** The first file that has a name, or a current context, wins. */
function merge(config: KubeConfig, files: readonly KubeconfigFile[]): void {
  const winnersOf = (kind: keyof KubeconfigFile["names"]): { name: string }[] =>
    files.flatMap((file) => {
      // A half-written entry wins too, so that a later file cannot lead to another cluster in its place.
      const isFirst = ({ name }: { name: string }): boolean =>
        files.find(({ names }) => names[kind]?.some((entry) => entry.name === name)) === file;
      const entries: { name: string }[] = file.config[kind];
      return entries.filter(isFirst);
    });
  config.loadFromOptions({
    clusters: winnersOf("clusters"),
    users: winnersOf("users"),
    contexts: winnersOf("contexts"),
    currentContext: files.map((file) => file.config.currentContext).find(Boolean) ?? "",
  });
}
