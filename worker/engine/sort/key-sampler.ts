import { MAX_SAMPLED_KEY_BYTES } from "../../../api/limits.ts";
import { mix } from "../../../platform/digest.ts";
import type { KeysAnswer } from "../../../platform/protocol/questions.ts";
import { ByteWriter } from "../encoding/byte-writer.ts";
import { encodeKey } from "../encoding/key.ts";
import type { Field } from "../field.ts";
import type { KeyRules } from "./key-rules.ts";
import { KeyPlace } from "./total-order.ts";

/** Stands in for the collector. It keeps a reservoir of keys, and the same one for the same keys. */
export class KeySampler {
  readonly sample: KeysAnswer = { seen: 0, keys: [] };
  readonly #capacity: number;
  readonly #place: KeyPlace;
  readonly #key = new ByteWriter();

  constructor(rules: KeyRules, capacity: number) {
    this.#place = new KeyPlace(rules);
    this.#capacity = capacity;
  }

  emit(key: unknown): void {
    this.#key.length = 0;
    encodeKey(this.#key, key);
    this.#offer();
  }

  put(key: Field): void {
    this.#key.length = 0;
    key.encodeAsKey(this.#key);
    this.#offer();
  }

  #offer(): void {
    const seen = this.sample.seen++;
    const position = seen < this.#capacity ? seen : Math.floor(((mix(seen) >>> 0) / 2 ** 32) * (seen + 1));
    if (position >= this.#capacity) return;
    const place = this.#place;
    place.find(this.#key.block, this.#key.length);
    this.sample.keys[position] = place.block.bytes.toString(
      "base64",
      0,
      Math.min(place.end, MAX_SAMPLED_KEY_BYTES),
    );
  }
}
