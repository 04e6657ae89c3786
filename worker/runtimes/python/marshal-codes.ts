/**
 * Records cross in version 2 of Python's `marshal`, which Python reads and writes in C, and which keeps bytes, large numbers,
 * tuples and floats apart. A value is one of these codes, and then its content. Numbers and lengths are little-endian.
 */
const code = (letter: string): number => letter.charCodeAt(0);

export const NONE: number = code("N");
export const TRUE: number = code("T");
export const FALSE: number = code("F");
/** It stands for a record that has no value. */
export const ELLIPSIS: number = code(".");
export const INT32: number = code("i");
/** The number of its digits, with the sign, and then the digits, lowest first. */
export const LONG: number = code("l");
export const DOUBLE: number = code("g");
export const BYTES: number = code("s");
/** UTF-8, in which half of a surrogate pair is encoded as any other character. */
export const TEXT: number = code("u");
export const TUPLE: number = code("(");
export const LIST: number = code("[");
/** Names and values in turn, up to `END`. */
export const DICT: number = code("{");
export const END: number = code("0");

export const DIGIT_BITS = 15n;
