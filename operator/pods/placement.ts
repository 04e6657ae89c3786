/** Which nodes a job's pod prefers or keeps away from, and how long it stays on one that has failed. */
import type { Template } from "./template.ts";

type Affinity = Template["spec"]["affinity"];
type Tolerations = NonNullable<Template["spec"]["tolerations"]>;

const NODE_FAILURES = ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"];
/** In place of the default five minutes: a pod that had not started has no heartbeat to be missed. */
const FAILED_NODE_SECONDS = 30;
const MAX_LABEL_CHARS = 63;
const DNS_LABEL = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/;
/** Of 100, so that a job's own preferences can outweigh it. */
const DATA_WEIGHT = 25;

export function withTolerations(own: Tolerations = []): Tolerations {
  const unset = NODE_FAILURES.filter((key) => !own.some((toleration) => toleration.key === key));
  const limit = { operator: "Exists", effect: "NoExecute", tolerationSeconds: FAILED_NODE_SECONDS };
  return [...own, ...unset.map((key) => ({ key, ...limit }))];
}

/** A node may go by a machine's whole name or by its first part. A name that no node can have is left out. */
export function preferring(affinity: Affinity, host = ""): Affinity {
  const name = host.toLowerCase();
  if (!name.split(".").every((part) => DNS_LABEL.test(part))) return affinity;
  const names = [...new Set([name, name.replace(/\..*/, "")])];
  const labels = names.filter(({ length }) => length <= MAX_LABEL_CHARS);
  const preferences = [
    ...names.map((value) => ({ matchFields: [{ key: "metadata.name", operator: "In", values: [value] }] })),
    { matchExpressions: [{ key: "kubernetes.io/hostname", operator: "In", values: labels }] },
  ];
  const own = affinity?.nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? [];
  const all = [...own, ...preferences.map((preference) => ({ weight: DATA_WEIGHT, preference }))];
  return {
    ...affinity,
    nodeAffinity: { ...affinity?.nodeAffinity, preferredDuringSchedulingIgnoredDuringExecution: all },
  };
}

export function avoiding(affinity: Affinity, nodes: readonly string[]): Affinity {
  if (nodes.length === 0) return affinity;
  const exclusions = nodes.map((node) => ({ key: "metadata.name", operator: "NotIn", values: [node] }));
  // Terms are alternatives, so each of them has to exclude the nodes.
  const terms = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [
    {},
  ];
  const nodeSelectorTerms = terms.map((term) => ({
    ...term,
    matchFields: [...(term.matchFields ?? []), ...exclusions],
  }));
  return {
    ...affinity,
    nodeAffinity: {
      ...affinity?.nodeAffinity,
      requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms },
    },
  };
}
