/** Whole jobs run from dist/, which must not be older than the source. Suites that run side by side set `KEEP_DIST`. */
export async function setup() {
  if (!process.env.KEEP_DIST) await import("../../scripts/build.ts");
}
