/** What the merge asks of JavaScript. */

/** The cursor has no record left. The host calls `setCursor` or `setOutsideCursor`, unless its segment has ended. */
export declare function refill(cursor: u32): void;

/** Compares the keys of two records, of which one or both lie outside the memory and have the address 0. */
export declare function compareOutside(aCursor: u32, aRecord: usize, bCursor: u32, bRecord: usize): i32;
