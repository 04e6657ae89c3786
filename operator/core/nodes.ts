/** What the operator knows of nodes, and which of them a pod may use. The rules are the scheduler's. */

/** Amounts by the name of their resource: `cpu` in cores, `memory` in bytes, `pods` and any other. */
export type Resources = Readonly<Record<string, number>>;

export interface Node {
  name: string;
  labels: Readonly<Record<string, string>>;
  taints: readonly Taint[];
  allocatable: Resources;
}

interface Taint {
  key: string;
  value?: string;
  effect: string;
}

interface Requirement {
  key: string;
  operator: string;
  values?: string[];
}

export interface NodeSelectorTerm {
  matchExpressions?: Requirement[];
  matchFields?: Requirement[];
}

export interface Placement {
  nodeSelector?: Record<string, string> | undefined;
  /** Those of the required node affinity. A node has to match one. */
  terms?: NodeSelectorTerm[] | undefined;
  tolerations?: (Partial<Taint> & { operator?: string })[] | undefined;
}

export function allows({ nodeSelector = {}, terms, tolerations = [] }: Placement, node: Node): boolean {
  const isTolerated = (taint: Taint): boolean =>
    tolerations.some(
      ({ key, operator, value = "", effect }) =>
        (!effect || effect === taint.effect) &&
        (!key || key === taint.key) &&
        (operator === "Exists" || value === (taint.value ?? "")),
    );
  return (
    Object.entries(nodeSelector).every(([key, value]) => node.labels[key] === value) &&
    (terms === undefined || terms.some((term) => matchesTerm(node, term))) &&
    node.taints.every((taint) => taint.effect === "PreferNoSchedule" || isTolerated(taint))
  );
}

/** A term without requirements matches nothing, and the only field is the node's name. */
function matchesTerm(node: Node, { matchExpressions = [], matchFields = [] }: NodeSelectorTerm): boolean {
  return (
    matchExpressions.length + matchFields.length > 0 &&
    matchExpressions.every((requirement) => meets(node.labels[requirement.key], requirement)) &&
    matchFields.every((requirement) => meets(node.name, requirement))
  );
}

function meets(value: string | undefined, { operator, values = [] }: Requirement): boolean {
  if (value === undefined) return operator === "NotIn" || operator === "DoesNotExist";
  switch (operator) {
    case "In":
      return values.includes(value);
    case "NotIn":
      return !values.includes(value);
    case "Gt":
      return Number(value) > Number(values[0]);
    case "Lt":
      return Number(value) < Number(values[0]);
    default:
      return operator === "Exists";
  }
}
