/** The API server's paths, and the parts of its objects that the operator reads. */
import { API_VERSION, CRON_PLURAL, PLURAL } from "../../api/names.ts";

const API_OF = {
  [PLURAL]: `/apis/${API_VERSION}`,
  [CRON_PLURAL]: `/apis/${API_VERSION}`,
  pods: "/api/v1",
  configmaps: "/api/v1",
  nodes: "/api/v1",
  secrets: "/api/v1",
  events: "/api/v1",
  clusterroles: "/apis/rbac.authorization.k8s.io/v1",
  leases: "/apis/coordination.k8s.io/v1",
  priorityclasses: "/apis/scheduling.k8s.io/v1",
};

/** Without a namespace, the path spans all of them. */
export function pathOf(resource: keyof typeof API_OF, namespace?: string, ...rest: string[]): string {
  const scope = namespace === undefined ? [] : ["namespaces", namespace];
  return [API_OF[resource], ...scope, resource, ...rest].join("/");
}

export interface KubeObject {
  metadata: {
    name: string;
    namespace?: string;
    uid: string;
    resourceVersion: string;
    generation?: number;
    creationTimestamp: string;
    deletionTimestamp?: string;
    labels?: Record<string, string>;
    annotations?: Record<string, string>;
    ownerReferences?: { kind: string; uid: string; controller?: boolean }[];
  };
}

export interface PriorityClass extends KubeObject {
  value: number;
  globalDefault?: boolean;
}
