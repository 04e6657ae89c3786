import { present } from "../../platform/assert.ts";
import type { GroupConfig, JobConfig } from "../../platform/protocol/config.ts";
import type {
  CatalogPage,
  CopyOrder,
  Heartbeat,
  MapOutput,
  Orders,
  Running,
  UploadState,
} from "../../platform/protocol/heartbeat.ts";
import type { Assignment, AttemptRef, Outcome } from "../../platform/protocol/task.ts";
import { longestOf, type StorageWait } from "../../platform/storage-wait.ts";
import type { Change, Launch } from "./executor.ts";
import { OutcomeLog } from "./outcome-log.ts";

export type Identity = Pick<Heartbeat, "pod" | "podUid" | "node" | "url">;

/** What the worker has to do about its orders, in this order. All but `start` name attempts by their ids. */
export interface Actions {
  kill: string[];
  drop: string[];
  start: Launch[];
  /** News for a running reducer, or all that is known for one that starts. */
  announce: { attempt: string; outputs: MapOutput[] }[];
}

interface KnownGroup {
  config: GroupConfig;
  /** Kept across attempts, so that the AppMaster tells each worker of each map once. */
  catalog: Map<number, MapOutput>;
  catalogLength: number;
}

/** A worker's side of the heartbeat, with no I/O: what it says, and what it makes of the answer. */
export class Session {
  job: JobConfig | undefined;
  copyWait: StorageWait | undefined;
  uploadWait: StorageWait | undefined;
  readonly #identity: Identity;
  readonly #running = new Map<string, Running>();
  readonly #storageWaits = new Map<string, StorageWait | undefined>();
  readonly #outcomes = new OutcomeLog();
  readonly #groups = new Map<string, KnownGroup>();
  #epoch = 0;
  #seq = 0;
  #copies: CopyOrder[] = [];
  #copied: string[] = [];

  constructor(identity: Identity) {
    this.#identity = identity;
  }

  /** Returns false for an AppMaster that is older than one the worker has already met. */
  follow(epoch: number): boolean {
    if (epoch > this.#epoch) {
      this.#epoch = epoch;
      this.#outcomes.restart();
      for (const group of this.#groups.values()) forgetCatalog(group);
    }
    return epoch === this.#epoch;
  }

  heartbeat(uploads?: UploadState): Heartbeat {
    // Not spread: on Node 20, a spread with more fields after it is the slowest step of a heartbeat.
    const { pod, podUid, node, url } = this.#identity;
    return {
      pod,
      podUid,
      node,
      url,
      epoch: this.#epoch,
      seq: ++this.#seq,
      planId: this.job?.planId,
      groups: [...this.#groups].map(([group, { catalogLength }]) => ({ group, catalogLength })),
      running: [...this.#running.values()],
      outcomes: this.#outcomes.page,
      copied: this.#copied,
      uploads,
      storageWait: longestOf([this.copyWait, this.uploadWait, ...this.#storageWaits.values()]),
    };
  }

  update(id: string, change: Change): void {
    const running = this.#running.get(id);
    if (running) this.#running.set(id, { ...running, ...change });
  }

  noteWait(id: string, wait: StorageWait | undefined): void {
    if (this.#running.has(id)) this.#storageWaits.set(id, wait);
  }

  finish(outcome: Outcome): void {
    this.#forget(outcome.attempt.id);
    this.#outcomes.add(outcome);
    // An answer to an earlier heartbeat would not know of this attempt's end, or of its output.
    this.#seq++;
  }

  /** The next output that is to be copied to the staging. */
  get nextCopy(): CopyOrder | undefined {
    return this.#copies.find(({ attempt }) => !this.#copied.includes(attempt));
  }

  wantsCopy(attempt: string): boolean {
    return this.#copies.some((order) => order.attempt === attempt);
  }

  finishCopy(attempt: string): void {
    if (this.wantsCopy(attempt)) this.#copied = [...this.#copied, attempt];
  }

  /** Undefined for an answer to any heartbeat but the latest. */
  obey(orders: Orders): Actions | undefined {
    if (orders.epoch !== this.#epoch || orders.seq !== this.#seq) return undefined;
    this.#seq++;
    this.job = orders.job ?? this.job;
    this.#outcomes.markHeard(orders.outcomesSeen);
    this.#copies = orders.copies;
    this.#copied = this.#copied.filter((attempt) => this.wantsCopy(attempt));
    for (const { group, config } of orders.groups)
      this.#groups.set(group, { config, catalog: new Map(), catalogLength: 0 });

    const kill = [...this.#running.keys()].filter(
      (id) => !orders.attempts.some((attempt) => attempt.id === id),
    );
    for (const id of kill) this.#forget(id);
    const drop = orders.keep ? this.#outcomes.keepOnly(orders.keep) : [];
    const announce = orders.catalogs.flatMap((page) => this.#learn(page));
    // Where outcomes come in pages, the AppMaster may not have heard yet that an attempt has run.
    const fresh = orders.assignments.filter(({ attempt }) => !this.#outcomes.isUnheard(attempt.id));
    const start = fresh.map((assignment) => this.#start(assignment));
    for (const { attempt } of fresh.filter((each) => shuffles(each.attempt)))
      announce.push({ attempt: attempt.id, outputs: [...this.#known(attempt.group).catalog.values()] });
    if (start.length > 0) this.#forgetIdleGroups();
    return { kill, drop, start, announce };
  }

  #forget(id: string): void {
    this.#running.delete(id);
    this.#storageWaits.delete(id);
  }

  #learn({ group, from, items }: CatalogPage): Actions["announce"] {
    const known = this.#groups.get(group);
    if (!known) return [];
    if (from !== known.catalogLength) forgetCatalog(known);
    for (const output of items) known.catalog.set(output.map, output);
    known.catalogLength = from + items.length;
    if (items.length === 0) return [];
    const reducers = [...this.#running.values()].filter(
      ({ attempt, isShuffling }) => isShuffling && attempt.group === group,
    );
    return reducers.map(({ attempt }) => ({ attempt: attempt.id, outputs: items }));
  }

  #start(assignment: Assignment): Launch {
    const { attempt } = assignment;
    this.#running.set(attempt.id, { attempt, fraction: 0, isShuffling: shuffles(attempt) });
    return {
      job: present(this.job, "the job's settings"),
      group: this.#known(attempt.group).config,
      assignment,
    };
  }

  #known(group: string): KnownGroup {
    return present(this.#groups.get(group), "the settings of an attempt's group");
  }

  #forgetIdleGroups(): void {
    const busy = [...this.#running.values()].map(({ attempt }) => attempt.group);
    for (const group of this.#groups.keys()) if (!busy.includes(group)) this.#groups.delete(group);
  }
}

function shuffles({ role, isRestore }: AttemptRef): boolean {
  return role === "reduce" && !isRestore;
}

function forgetCatalog(group: KnownGroup): void {
  group.catalog.clear();
  group.catalogLength = 0;
}
