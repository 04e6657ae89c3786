import pLimit from "p-limit";
import { MIB } from "../../api/limits.ts";

export const MIN_CHUNK_BYTES = 8 * MIB;
export const CHUNKS_AT_ONCE = 4;
/** For the whole process, since each chunk is in memory while it goes up. */
export const chunkSlots = pLimit(CHUNKS_AT_ONCE);
/** Such a part takes too little memory to wait for a slot. */
export const SMALL_PART_BYTES = MIB / 2;
