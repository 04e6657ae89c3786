/**
 * A value as bytes is a tag and its content. No bytes at all means that the record has no value.
 * Files of the format `records` hold these bytes, so no tag may ever change its meaning.
 */

/** These two run to the end of the value, so that they can be copied to an output without being decoded. */
export const TEXT_VALUE = 0;
export const BYTES_VALUE = 1;
export const NULL = 2;
export const FALSE = 3;
export const TRUE = 4;
export const NATURAL = 5;
export const DOUBLE = 6;
export const BIGINT = 7;
export const STRING = 8;
export const BYTES = 9;
export const ARRAY = 10;
export const OBJECT = 11;
export const END = 12;
/** Goes before the value when the key's bytes do not say all about it: a length, then the key as a value. */
export const ORIGINAL_KEY = 13;
/** An original key may instead be this tag and the key's own encoding, where other bytes order the record. */
export const PLAIN_KEY = 14;
/** Only copies make these two, and only version 2 of `records` holds them. */
export const JSON_LITERAL = 15;
export const TYPED_ROW = 16;
/** The id of a layout, and a value for each of its columns. Only the shuffle holds it. */
export const LAID_OUT = 17;
/** A double that Python must not get as an int. Only the shuffle and the results of steps hold it. */
export const WHOLE_FLOAT = 18;
