/** What a node offers, and what a pod takes of it and of a quota. */
import { parseQuantity } from "../../api/quantity.ts";
import type { KubeObject } from "../../platform/kube/resources.ts";
import type { Node, Resources } from "../core/nodes.ts";

type Quantities = Record<string, string>;

interface Sized {
  resources?: { requests?: Quantities; limits?: Quantities };
}

export interface SizedPodSpec extends Sized {
  containers?: Sized[];
  initContainers?: (Sized & { restartPolicy?: string })[];
  overhead?: Quantities;
}

export interface NodeObject extends KubeObject {
  spec: { taints?: Node["taints"] };
  status?: { allocatable?: Quantities };
}

export function readNode({ metadata: { name, labels = {} }, spec, status }: NodeObject): Node {
  return { name, labels, taints: spec.taints ?? [], allocatable: amountsOf(status?.allocatable) };
}

/** Sidecars run beside all that comes after them, and other init containers run one at a time. */
export function totalOf(spec: SizedPodSpec, kind: "requests" | "limits"): Resources {
  const of = ({ resources }: Sized): Resources => amountsOf(resources?.[kind]);
  let running: Resources = {};
  let peak: Resources = {};
  for (const container of spec.initContainers ?? []) {
    const during = merge(running, of(container), add);
    peak = merge(peak, during, Math.max);
    if (container.restartPolicy === "Always") running = during;
  }
  for (const container of spec.containers ?? []) running = merge(running, of(container), add);
  // What the pod sets for itself stands in for its containers'.
  return merge({ ...merge(peak, running, Math.max), ...of(spec) }, amountsOf(spec.overhead), add);
}

function amountsOf(quantities: Quantities = {}): Resources {
  return Object.fromEntries(Object.entries(quantities).map(([name, text]) => [name, parseQuantity(text)]));
}

function merge(a: Resources, b: Resources, combine: (a: number, b: number) => number): Resources {
  const names = Object.keys({ ...a, ...b });
  return Object.fromEntries(names.map((name) => [name, combine(a[name] ?? 0, b[name] ?? 0)]));
}

function add(a: number, b: number): number {
  return a + b;
}
