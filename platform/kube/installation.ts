import type { KubeClient } from "./client.ts";
import { type KubeObject, pathOf } from "./resources.ts";

/** The chart's one object that every user may read. Its uid names the installation, and outlasts upgrades. */
export function readDefaultsRole(client: KubeClient): Promise<KubeObject> {
  return client.call({ method: "GET", path: pathOf("clusterroles", undefined, "mapreduce-pod-defaults") });
}
