/** What a process has learnt of one HDFS: which NameNode to ask first, and which DataNodes to avoid. */
import { lookup } from "node:dns/promises";
import { Outage } from "../outage/outage.ts";
import { Standby, Unheard } from "./failures.ts";

/** After about this long a NameNode has given up on a dead DataNode by itself. */
const AVOID_MS = 10 * 60_000;

const known = new Map<string, Nodes>();

export function nodesAt(origins: readonly string[]): Nodes {
  const nodes = known.get(origins.join()) ?? new Nodes(origins);
  known.set(origins.join(), nodes);
  return nodes;
}

export class Nodes {
  #nameNodes: readonly string[];
  /** When each failed. */
  readonly #avoided = new Map<string, number>();

  constructor(nameNodes: readonly string[]) {
    this.#nameNodes = nameNodes;
  }

  /** A call that may have taken effect is not made again here. The caller's next try goes to another NameNode. */
  async withActive<Reply>(call: (origin: string) => Promise<Reply>): Promise<Reply> {
    const failures: Unheard[] = [];
    for (const origin of this.#nameNodes) {
      try {
        return await call(origin);
      } catch (error) {
        if (error instanceof Outage)
          this.#nameNodes = [...this.#nameNodes.filter((other) => other !== origin), origin];
        if (!(error instanceof Unheard)) throw error;
        failures.push(error);
      }
    }
    throw failures.find((failure) => !(failure instanceof Standby)) ?? failures[0];
  }

  /** A NameNode names a DataNode by its host, but knows one that is to be excluded by its address. */
  async avoid(host: string): Promise<void> {
    const address = await lookup(host).then(
      ({ address }) => address,
      () => host,
    );
    for (const name of [host, address]) this.#avoided.set(name, Date.now());
  }

  /** A DataNode that has failed is better than none, so they are all forgiven when the NameNode has no other. */
  async avoidingFailed<Reply>(call: (excluded: string | undefined) => Promise<Reply>): Promise<Reply> {
    const recent = [...this.#avoided].filter(([, failedAtMs]) => Date.now() - failedAtMs < AVOID_MS);
    // To a NameNode, what follows a colon is a port.
    const names = recent.map(([name]) => name).filter((name) => !name.includes(":"));
    if (names.length === 0) return call(undefined);
    return call(names.join()).catch(async () => {
      const reply = await call(undefined);
      this.#avoided.clear();
      return reply;
    });
  }
}
