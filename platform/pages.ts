import { MIB } from "../api/limits.ts";

/** Of a result's copy in the staging or in a checkpoint. Copies outlive a release, so it cannot change. */
export const COPY_PAGE_BYTES = 8 * MIB;

/** One of the files that hold the bytes of a side file, or of a copied result. */
export function pagePath(stem: string, page: number): string {
  return `${stem}-${page}`;
}
