/** Whether one job's workers hold what a starved job lacks, so that giving them up can help. */
import type { Pod, Refusals } from "../core/model.ts";
import { allows, type Node } from "../core/nodes.ts";
import { poolKey } from "../core/pod-pools.ts";
import { isLeaving, isWorker } from "../core/pod-view.ts";
import { isUnschedulable } from "../core/scale-up.ts";

/** Sums of fractional cores are not exact. */
const ROUNDING = 1e-6;

/** The most workers that it can help to give up, and for a lack of nodes, where those run. */
export interface Relief {
  workers: number;
  nodes: readonly string[];
}

export interface Offer {
  pods: readonly Pod[];
  /** How many of its workers the job may still be asked for. */
  most: number;
  /** Where it has already given some up. */
  vacated: readonly string[];
}

/** The nodes by name, and the pods of all jobs on each. Other pods are not seen, so there may be less room than it seems. */
export interface Occupancy {
  nodes: ReadonlyMap<string, Node>;
  podsOn: ReadonlyMap<string, readonly Pod[]>;
}

interface Site {
  node: string;
  workers: Pod[];
}

/** A refusal says by how much the quota would be exceeded, and the workers must hold that much. */
export function quotaRelief(refusals: Refusals, { pods, most }: Offer): Relief | undefined {
  const workers = workersOf(pods);
  const canFree = ([name, excess]: [string, number]): boolean => {
    const charges = workers.map((pod) => chargeOf(pod, name)).sort((a, b) => b - a);
    return sum(charges.slice(0, most)) >= excess - ROUNDING;
  };
  const canHelp = [...refusals.values()].some((refusal) => {
    const excesses = refusal.kind === "Quota" ? Object.entries(refusal.excess) : [];
    return excesses.length > 0 && excesses.every(canFree);
  });
  return canHelp ? { workers: most, nodes: [] } : undefined;
}

/** Each pool that waits must get a node, since it is of no use to start an AppMaster whose workers never can. */
export function nodeRelief(starved: readonly Pod[], offer: Offer, occupancy: Occupancy): Relief | undefined {
  const choices = awaitedPods(starved).map((pod) => sitesFor(pod, offer, occupancy));
  const [sites] = choices.sort((a, b) => a.length - b.length);
  if (!sites?.length) return undefined;
  const workers = Math.min(sum(sites.map((site) => site.workers.length)), offer.most);
  return { workers, nodes: sites.map(({ node }) => node) };
}

export function podsByNode(pods: readonly Pod[]): Map<string, Pod[]> {
  const byNode = new Map<string, Pod[]>();
  for (const pod of pods) {
    if (pod.node === undefined || isLeaving(pod) || "reason" in pod.state) continue;
    const neighbours = byNode.get(pod.node) ?? [];
    byNode.set(pod.node, neighbours);
    neighbours.push(pod);
  }
  return byNode;
}

/** One pod of each pool that has none on a node. */
function awaitedPods(pods: readonly Pod[]): Pod[] {
  const served = new Set([...podsByNode(pods).values()].flat().map(poolKey));
  const waiting = pods.filter((pod) => isUnschedulable(pod) && !served.has(poolKey(pod)));
  return [...new Map(waiting.map((pod) => [poolKey(pod), pod])).values()];
}

function sitesFor(pod: Pod, { pods, most, vacated }: Offer, occupancy: Occupancy): Site[] {
  const sites = [...podsByNode(workersOf(pods))]
    .map(([node, workers]) => ({ node, workers: workers.slice(0, most) }))
    .filter((site) => wouldFit(pod, site, occupancy));
  const isEnough = (worker: Pod): boolean =>
    lacksOf(pod).every((name) => requestOf(worker, name) >= requestOf(pod, name));
  const easy = sites.filter(({ workers }) => workers.every(isEnough));
  if (easy.length > 0) return easy;
  // A pod that needs the room of several workers needs it on one node.
  const isBegun = ({ node }: Site): number => Number(vacated.includes(node));
  return sites.sort((a, b) => isBegun(b) - isBegun(a) || b.workers.length - a.workers.length).slice(0, 1);
}

function wouldFit(pod: Pod, site: Site, { nodes, podsOn }: Occupancy): boolean {
  const node = nodes.get(site.node);
  if (!node || !allows(pod.placement, node)) return false;
  const held = (pods: readonly Pod[], name: string): number => sum(pods.map((each) => requestOf(each, name)));
  const roomFor = (name: string): number =>
    (node.allocatable[name] ?? 0) - held(podsOn.get(node.name) ?? [], name) + held(site.workers, name);
  return (
    lacksOf(pod).some((name) => held(site.workers, name) > 0) &&
    Object.entries(pod.requests).every(([name, amount]) => amount <= roomFor(name) + ROUNDING)
  );
}

function workersOf(pods: readonly Pod[]): Pod[] {
  return pods.filter((pod) => isWorker(pod) && pod.state.is === "running");
}

function lacksOf({ state }: Pod): readonly string[] {
  return state.is === "waiting" && state.obstacle.kind === "Capacity" ? state.obstacle.lacks : [];
}

function requestOf({ requests }: Pod, name: string): number {
  return requests[name] ?? 0;
}

/** `name` is as a quota has it, such as `limits.cpu`, `requests.memory`, `memory` or `count/pods`. */
function chargeOf(pod: Pod, name: string): number {
  if (name.startsWith("limits.")) return pod.limits[name.slice("limits.".length)] ?? 0;
  return requestOf(pod, name.replace(/^(requests\.|count\/)/, ""));
}

function sum(amounts: readonly number[]): number {
  return amounts.reduce((total, amount) => total + amount, 0);
}
