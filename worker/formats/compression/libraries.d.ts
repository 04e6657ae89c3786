/** The part that is used of a library without types. */

declare module "snappyjs" {
  export function uncompress(packed: Uint8Array, maxBytes: number): Uint8Array;
}
