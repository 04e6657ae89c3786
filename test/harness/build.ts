/** Whole jobs run from dist/, which must not be older than the source. */
export async function setup() {
  await import("../../scripts/build.ts");
}
