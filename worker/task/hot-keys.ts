import { clip, LIMITS } from "../../api/limits.ts";
import type { Key } from "../../api/module.ts";
import type { HotKey } from "../../api/report.ts";
import type { RecordView } from "../engine/encoding/record.ts";
import type { GroupWatcher } from "../engine/groups.ts";
import { groupKey, type KeyRules } from "../engine/sort/key-rules.ts";

/** A smaller group is never worth the decoding of its key. */
const LEAST_RECORDS = 64;

/** The keys of a reducer's largest groups. It hears only of groups that are larger than the least of those. */
export class HotKeys implements GroupWatcher {
  readonly #rules: KeyRules;
  readonly #onNews: () => void;
  /** The largest first. */
  #ended: HotKey[] = [];
  #current: HotKey | undefined;

  /** `onNews` is called while a large group is being read, since that may be what takes so long. */
  constructor(rules: KeyRules, onNews: () => void) {
    this.#rules = rules;
    this.#onNews = onNews;
  }

  get largest(): HotKey[] {
    const all = this.#current ? [...this.#ended, this.#current] : this.#ended;
    return all.toSorted((a, b) => b.records - a.records).slice(0, LIMITS.hotKeys);
  }

  get largeSize(): number {
    const least = this.#ended[LIMITS.hotKeys - 1];
    return least ? least.records + 1 : LEAST_RECORDS;
  }

  onLarge(record: RecordView, size: number): void {
    const key = this.#current?.key ?? clip(textOf(groupKey(record.key(), this.#rules)), LIMITS.hotKeyChars);
    this.#current = { key, records: size };
    this.#onNews();
  }

  onEnd(size: number): void {
    if (this.#current) this.#current.records = size;
    this.#ended = this.largest;
    this.#current = undefined;
  }
}

/** The engine's own JSON is not used, since that counts each value that it changes, and the job would warn of it. */
function textOf(key: Key): string {
  if (Array.isArray(key)) return `[${key.map(textOf).join(",")}]`;
  if (key instanceof Uint8Array) return JSON.stringify(Buffer.from(key).toString("base64"));
  return typeof key === "string" ? JSON.stringify(key) : String(key);
}
