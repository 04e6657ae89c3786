/** One of the files that hold a side file's bytes. It stands apart from the schema, which a task's process does not load. */
export function pagePath(stem: string, page: number): string {
  return `${stem}-${page}`;
}
