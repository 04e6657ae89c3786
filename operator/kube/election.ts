import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../api/job-error.ts";
import { GROUP } from "../../api/names.ts";
import { unless } from "../../platform/kube/api-error.ts";
import type { KubeClient } from "../../platform/kube/client.ts";
import { type KubeObject, pathOf } from "../../platform/kube/resources.ts";
import type { Logger } from "../../platform/log.ts";

const LEASE_SECONDS = 15;
/** A leader that cannot renew stops acting well before another may start. */
const RENEW_DEADLINE_MS = 10_000;
const RETRY_MS = 2000;
const CALL_TIMEOUT_MS = 4000;
const URL_ANNOTATION = `${GROUP}/leader-url`;

interface Lease extends KubeObject {
  spec: { holderIdentity?: string };
}

export interface Candidate {
  namespace: string;
  leaseName: string;
  identity: string;
  url: string;
  /** Called at the start of each term. The signal ends it. */
  onElected(term: AbortSignal): void;
}

/** Leader election on a Lease. Expiry goes by how long this replica has seen no change, so clocks may differ. */
export class Election {
  /** Where the other replica is, while it leads. */
  leaderUrl: string | undefined;
  readonly #client: KubeClient;
  readonly #candidate: Candidate;
  readonly #log: Logger;
  #lease: Lease | undefined;
  #changedAtMs = 0;
  #term: AbortController | undefined;
  #expiry: NodeJS.Timeout | undefined;

  constructor(client: KubeClient, candidate: Candidate, log: Logger) {
    this.#client = client;
    this.#candidate = candidate;
    this.#log = log;
  }

  get hasSeenLease(): boolean {
    return this.#lease !== undefined;
  }

  /** Takes part until the signal, and then hands the Lease back so that the standby need not wait for it. */
  async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await this.#contend().catch((error: unknown) => {
        this.#log.warn({ cause: messageOf(error) }, "cannot read or renew the Lease");
      });
      await sleep(RETRY_MS, undefined, { signal }).catch(() => {});
    }
    if (!this.#term) return;
    this.#resign();
    await this.#write(undefined).catch(() => {});
  }

  async #contend(): Promise<void> {
    const { namespace, leaseName, identity } = this.#candidate;
    const path = pathOf("leases", namespace, leaseName);
    const read = this.#client.call<Lease>({ method: "GET", path, timeoutMs: CALL_TIMEOUT_MS });
    const lease = await unless(["NotFound"], read);
    if (lease?.metadata.resourceVersion !== this.#lease?.metadata.resourceVersion) {
      this.#changedAtMs = performance.now();
    }
    this.#lease = lease;
    const holder = lease?.spec.holderIdentity;
    const isTaken =
      holder && holder !== identity && performance.now() - this.#changedAtMs < 1000 * LEASE_SECONDS;
    this.leaderUrl = isTaken ? lease.metadata.annotations?.[URL_ANNOTATION] : undefined;
    if (isTaken) this.#resign();
    else if (await unless(["Conflict", "AlreadyExists"], this.#write(identity))) this.#lead();
  }

  async #write(holderIdentity: string | undefined): Promise<Lease> {
    const { namespace, leaseName: name, url } = this.#candidate;
    const resourceVersion = this.#lease?.metadata.resourceVersion;
    const renewTime = new Date().toISOString().replace("Z", "000Z");
    const body = {
      metadata: { name, resourceVersion, annotations: { [URL_ANNOTATION]: url } },
      spec: { holderIdentity, leaseDurationSeconds: LEASE_SECONDS, renewTime },
    };
    const target = resourceVersion
      ? ({ method: "PUT", path: pathOf("leases", namespace, name) } as const)
      : ({ method: "POST", path: pathOf("leases", namespace) } as const);
    this.#lease = await this.#client.call<Lease>({ ...target, body, timeoutMs: CALL_TIMEOUT_MS });
    return this.#lease;
  }

  #lead(): void {
    clearTimeout(this.#expiry);
    this.#expiry = setTimeout(() => this.#resign(), RENEW_DEADLINE_MS);
    if (this.#term) return;
    this.#log.info("leading");
    this.#term = new AbortController();
    this.#candidate.onElected(this.#term.signal);
  }

  #resign(): void {
    clearTimeout(this.#expiry);
    if (this.#term) this.#log.info("no longer leading");
    this.#term?.abort();
    this.#term = undefined;
  }
}
