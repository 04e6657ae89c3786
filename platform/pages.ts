/** One of the files that hold the bytes of a side file, or of a copied part. */
export function pagePath(stem: string, page: number): string {
  return `${stem}-${page}`;
}
