/** The calls that are alike for jobs and for schedules. */
import { clip } from "../../api/limits.ts";
import { API_VERSION, type CRON_PLURAL, type PLURAL } from "../../api/names.ts";
import { unless } from "../../platform/kube/api-error.ts";
import type { KubeClient } from "../../platform/kube/client.ts";
import { type KubeObject, pathOf } from "../../platform/kube/resources.ts";
import type { JobEvent } from "../core/model.ts";

/** Of a call with a uid, both say that the object which was meant is gone. */
export const GONE = ["NotFound", "Conflict"];

export interface Subject {
  kind: string;
  plural: typeof PLURAL | typeof CRON_PLURAL;
  name: string;
  namespace: string;
  uid: string;
  resourceVersion: string;
}

/** `latest` is the object as it now is, unless it is gone. */
export async function putStatus<Item extends KubeObject>(
  client: KubeClient,
  { kind, plural, name, namespace, uid, resourceVersion }: Subject,
  status: object,
): Promise<{ isWritten: boolean; latest: Item | undefined }> {
  const path = pathOf(plural, namespace, name);
  const body = { apiVersion: API_VERSION, kind, metadata: { name, uid, resourceVersion }, status };
  const written = await unless(GONE, client.call<Item>({ method: "PUT", path: `${path}/status`, body }));
  const latest = written ?? (await unless(GONE, client.call<Item>({ method: "GET", path })));
  return { isWritten: written !== undefined, latest };
}

export async function postEvent(
  client: KubeClient,
  { kind, name, namespace, uid }: Subject,
  { type, reason, message, eventName, atMs }: JobEvent & { eventName: string; atMs: number },
): Promise<void> {
  const time = new Date(atMs).toISOString();
  const body = {
    metadata: { name: eventName },
    involvedObject: { apiVersion: API_VERSION, kind, name, namespace, uid },
    source: { component: "mapreduce-operator" },
    type,
    reason,
    message: clip(message),
    firstTimestamp: time,
    lastTimestamp: time,
    count: 1,
  };
  await unless(["AlreadyExists"], client.call({ method: "POST", path: pathOf("events", namespace), body }));
}
