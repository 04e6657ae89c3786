import { messageOf } from "../../api/job-error.ts";
import { GROUP } from "../../api/names.ts";
import type { Clock, Timer } from "../../platform/clock.ts";
import { unless } from "../../platform/kube/api-error.ts";
import type { KubeClient } from "../../platform/kube/client.ts";
import { type KubeObject, pathOf } from "../../platform/kube/resources.ts";
import type { Logger } from "../../platform/logger.ts";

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
  readonly #client: Pick<KubeClient, "call">;
  readonly #clock: Clock;
  readonly #candidate: Candidate;
  readonly #log: Logger;
  #lease: Lease | undefined;
  #changedAtMs = 0;
  #term: AbortController | undefined;
  #expiry: Timer | undefined;

  constructor(client: Pick<KubeClient, "call">, clock: Clock, candidate: Candidate, log: Logger) {
    this.#client = client;
    this.#clock = clock;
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
      await this.#rest(signal);
    }
    if (!this.#term) return;
    this.#resign();
    await this.#write(undefined).catch(() => {});
  }

  #rest(signal: AbortSignal): Promise<void> {
    if (signal.aborted) return Promise.resolve();
    return new Promise((resolve) => {
      const end = (): void => {
        timer.cancel();
        signal.removeEventListener("abort", end);
        resolve();
      };
      const timer = this.#clock.after(RETRY_MS, end);
      signal.addEventListener("abort", end);
    });
  }

  async #contend(): Promise<void> {
    const { namespace, leaseName, identity } = this.#candidate;
    const path = pathOf("leases", namespace, leaseName);
    const read = this.#client.call<Lease>({ method: "GET", path, timeoutMs: CALL_TIMEOUT_MS });
    const lease = await unless(["NotFound"], read);
    if (lease?.metadata.resourceVersion !== this.#lease?.metadata.resourceVersion) {
      this.#changedAtMs = this.#clock.elapsed();
    }
    this.#lease = lease;
    const holder = lease?.spec.holderIdentity;
    const hasExpired = this.#clock.elapsed() - this.#changedAtMs >= 1000 * LEASE_SECONDS;
    const isTaken = holder && holder !== identity && !hasExpired;
    this.leaderUrl = isTaken ? lease.metadata.annotations?.[URL_ANNOTATION] : undefined;
    if (isTaken) this.#resign();
    else if (await unless(["Conflict", "AlreadyExists"], this.#write(identity))) this.#lead();
  }

  async #write(holderIdentity: string | undefined): Promise<Lease> {
    const { namespace, leaseName: name, url } = this.#candidate;
    const resourceVersion = this.#lease?.metadata.resourceVersion;
    const renewTime = new Date(this.#clock.now()).toISOString().replace("Z", "000Z");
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
    this.#expiry?.cancel();
    this.#expiry = this.#clock.after(RENEW_DEADLINE_MS, () => this.#resign());
    if (this.#term) return;
    this.#log.info("leading");
    this.#term = new AbortController();
    this.#candidate.onElected(this.#term.signal);
  }

  #resign(): void {
    this.#expiry?.cancel();
    if (this.#term) this.#log.info("no longer leading");
    this.#term?.abort();
    this.#term = undefined;
  }
}
