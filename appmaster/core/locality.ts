import type { Task, Worker } from "./model.ts";

interface Machine {
  /** As the splits name it. */
  host: string;
  /** Taken from the end. It may hold maps that no longer wait, which are dropped when they are met. */
  maps: Task[];
}

/** Which maps have their data on which machine. It is a preference: no map ever waits for one. */
export class Locality {
  localLaunches = 0;
  readonly #hosts: readonly (readonly string[])[];
  readonly #machines = new Map<string, Machine>();

  constructor(maps: readonly Task[], hosts: readonly (readonly string[])[] = []) {
    this.#hosts = hosts;
    const placed = maps.filter(({ index }) => hosts[index]?.length);
    for (const task of placed.sort((a, b) => a.sizeBytes - b.sizeBytes || b.index - a.index)) {
      for (const host of hosts[task.index] ?? []) {
        const machine = this.#machines.get(machineOf(host)) ?? { host, maps: [] };
        machine.maps.push(task);
        this.#machines.set(machineOf(host), machine);
      }
    }
  }

  get isKnown(): boolean {
    return this.#machines.size > 0;
  }

  countLaunch({ role, index }: Task, node: string): void {
    if (role === "map" && this.#hosts[index]?.some((host) => machineOf(host) === machineOf(node)))
      this.localLaunches++;
  }

  /** The largest map with data on this node that has yet to be tried. */
  nextOn(node: string): Task | undefined {
    return untried(this.#machines.get(machineOf(node))?.maps ?? []).at(-1);
  }

  /** Where one more pod would have the most maps to itself. */
  hostForPod(workers: Iterable<Worker>): string | undefined {
    if (!this.isKnown) return undefined;
    const pods = new Map<string, number>();
    for (const { role, node, preferredHost } of workers) {
      const name = machineOf(node || preferredHost || "");
      if (role === "map") pods.set(name, (pods.get(name) ?? 0) + 1);
    }
    let best: { host?: string; share: number } = { share: 0 };
    for (const [name, { host, maps }] of this.#machines) {
      const share = untried(maps).length / ((pods.get(name) ?? 0) + 1);
      if (share > best.share) best = { host, share };
    }
    return best.host;
  }
}

function untried(maps: Task[]): Task[] {
  for (let last = maps.at(-1); last && !(last.isQueued && last.launches === 0); last = maps.at(-1))
    maps.pop();
  return maps;
}

/** HDFS and Kubernetes often differ in whether a machine's name has its domain. */
function machineOf(host: string): string {
  return /^[\d.]+$/.test(host) ? host : host.toLowerCase().replace(/\..*/s, "");
}
