import { KIB } from "../../../api/limits.ts";

const MOST = { records: 4096, bytes: 256 * KIB };
const QUICK_MS = 100;

/** How much goes to Python at one time. It grows while Python is quick, so a slow task's progress does not run ahead of its work. */
export class DeliverySize {
  #records = 1;
  #lastMs = performance.now();

  isReached(records: number, sizeBytes: number): boolean {
    return records >= this.#records || sizeBytes >= MOST.bytes;
  }

  noteDelivery(): void {
    const nowMs = performance.now();
    const factor = nowMs - this.#lastMs < QUICK_MS ? 2 : 1 / 2;
    this.#records = Math.min(Math.ceil(this.#records * factor), MOST.records);
    this.#lastMs = nowMs;
  }
}
