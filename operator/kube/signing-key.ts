import { randomBytes } from "node:crypto";
import { unless } from "../../platform/kube/api-error.ts";
import type { KubeClient } from "../../platform/kube/client.ts";
import { pathOf } from "../../platform/kube/resources.ts";

/**
 * The key from which every job's tokens are derived. The first replica to start makes it. The chart does not,
 * because tools that render a chart again would replace it under running jobs.
 */
export async function loadSigningKey(client: KubeClient, namespace: string, name: string): Promise<string> {
  const body = { metadata: { name }, immutable: true, stringData: { key: randomBytes(32).toString("hex") } };
  await unless(["AlreadyExists"], client.call({ method: "POST", path: pathOf("secrets", namespace), body }));
  const path = pathOf("secrets", namespace, name);
  const { data } = await client.call<{ data?: { key?: string } }>({ method: "GET", path });
  if (!data?.key)
    throw new Error(`The Secret ${namespace}/${name} is not the operator's. Rename or delete it.`);
  return data.key;
}
