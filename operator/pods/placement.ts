/** Which nodes a job's pod keeps away from, and how long it stays on one that has failed. */
import type { Template } from "./template.ts";

type Affinity = Template["spec"]["affinity"];
type Tolerations = NonNullable<Template["spec"]["tolerations"]>;

const NODE_FAILURES = ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"];
/** In place of the default five minutes: a pod that had not started has no heartbeat to be missed. */
const FAILED_NODE_SECONDS = 30;

export function withTolerations(own: Tolerations = []): Tolerations {
  const unset = NODE_FAILURES.filter((key) => !own.some((toleration) => toleration.key === key));
  const limit = { operator: "Exists", effect: "NoExecute", tolerationSeconds: FAILED_NODE_SECONDS };
  return [...own, ...unset.map((key) => ({ key, ...limit }))];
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
