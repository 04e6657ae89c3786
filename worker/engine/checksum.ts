import { kernels } from "../kernels/kernels.ts";
import { addressOf, Block, STAGE_BYTES } from "./encoding/block.ts";

const STATE_BYTES = 72;
const state = Block.fixed(STATE_BYTES);

/** Guards a segment on disk and on the wire. Several may be under way at once, so each keeps its state outside. */
export class Checksum {
  readonly #state = new Uint8Array(STATE_BYTES);

  constructor() {
    kernels.startChecksum(state.address);
    this.#state.set(state.bytes);
  }

  add(block: Block, start: number, end: number): void {
    state.bytes.set(this.#state);
    for (let at = start; at < end; at += STAGE_BYTES) {
      const length = Math.min(end - at, STAGE_BYTES);
      const address = addressOf(block, at, at + length);
      kernels.updateChecksum(state.address, address, address + length);
    }
    this.#state.set(state.bytes);
  }

  get value(): number {
    state.bytes.set(this.#state);
    return kernels.finishChecksum(state.address) >>> 0;
  }
}
