import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../api/job-error.ts";
import type { Logger } from "../logger.ts";
import type { KubeClient } from "./client.ts";
import { Watch } from "./library.ts";
import type { KubeObject } from "./resources.ts";
import { compareVersions } from "./versions.ts";

const PAGE = "500";
/** Under the library's 30 s limit on silence. The server sends a bookmark as it ends a watch. */
const WATCH_SECONDS = 25;
const RETRY_MS = 1000;
const GONE = 410;

export interface InformerSetup<Item> {
  path: string;
  labelSelector?: string;
  /** No item says that the object is gone. */
  onChange(uid: string, item: Item | undefined): void;
}

interface List<Item> {
  metadata: { resourceVersion: string; continue?: string };
  items: Item[];
}

/**
 * Follows one collection by list and watch, through any error. It goes by uid, so an object that is made again
 * is another object, and it never reports a version older than one that it has reported.
 */
export class Informer<Item extends KubeObject> {
  readonly #client: KubeClient;
  readonly #setup: InformerSetup<Item>;
  readonly #log: Logger;
  readonly #versions = new Map<string, string>();
  /** Every change up to this version has been reported. */
  #position = "0";

  constructor(client: KubeClient, setup: InformerSetup<Item>, log: Logger) {
    this.#client = client;
    this.#setup = setup;
    this.#log = log;
  }

  /** Resolves after the first list, and follows on until the signal. */
  start(signal: AbortSignal): Promise<void> {
    return new Promise((onListed) => void this.#follow(signal, onListed));
  }

  /** Takes the answer to the operator's own call, so that it never acts on a cache from before that call. */
  learn(item: Item): void {
    if (isAfter(item, this.#position)) this.#put(item);
  }

  async #follow(signal: AbortSignal, onListed: () => void): Promise<void> {
    let needsList = true;
    while (!signal.aborted) {
      try {
        if (needsList) await this.#list();
        needsList = false;
        onListed();
        await this.#watch(signal);
      } catch (error) {
        if (signal.aborted) return;
        needsList ||= (error as { statusCode?: number }).statusCode === GONE;
        this.#log.warn(
          { path: this.#setup.path, cause: messageOf(error) },
          "a watch broke, and starts again",
        );
        await sleep(RETRY_MS);
      }
    }
  }

  async #list(): Promise<void> {
    const { path, labelSelector } = this.#setup;
    const unseen = new Set(this.#versions.keys());
    let page: List<Item> | undefined;
    do {
      const query = { labelSelector, limit: PAGE, continue: page?.metadata.continue };
      page = await this.#client.call<List<Item>>({ method: "GET", path, query });
      for (const item of page.items) {
        unseen.delete(item.metadata.uid);
        this.#put(item);
      }
    } while (page.metadata.continue);
    this.#position = page.metadata.resourceVersion;
    for (const uid of unseen) this.#drop(uid);
  }

  #watch(signal: AbortSignal): Promise<void> {
    const { path, labelSelector } = this.#setup;
    const resourceVersion = this.#position;
    const query = {
      labelSelector,
      resourceVersion,
      allowWatchBookmarks: true,
      timeoutSeconds: WATCH_SECONDS,
    };
    return new Promise((resolve, reject) => {
      const onEvent = (type: string, item: Item & { code?: number; message?: string }): void => {
        if (type === "ERROR") reject(Object.assign(new Error(item.message), { statusCode: item.code }));
        else if (!signal.aborted) this.#hear(type, item);
      };
      const onEnd = (error: unknown): void => (error ? reject(error) : resolve());
      new Watch(this.#client.config).watch(path, query, onEvent, onEnd).catch(reject);
    });
  }

  #hear(type: string, item: Item): void {
    if (isAfter(item, this.#position)) this.#position = item.metadata.resourceVersion;
    if (type === "DELETED") this.#drop(item.metadata.uid);
    else if (type !== "BOOKMARK") this.#put(item);
  }

  #put(item: Item): void {
    const { uid } = item.metadata;
    if (!isAfter(item, this.#versions.get(uid) ?? "0")) return;
    this.#versions.set(uid, item.metadata.resourceVersion);
    this.#setup.onChange(uid, item);
  }

  #drop(uid: string): void {
    if (this.#versions.delete(uid)) this.#setup.onChange(uid, undefined);
  }
}

function isAfter({ metadata }: KubeObject, version: string): boolean {
  return compareVersions(metadata.resourceVersion, version) > 0;
}
