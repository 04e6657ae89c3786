/** The versions of one resource are whole numbers that only grow, and may have more digits than a double holds. */
export function compareVersions(a: string, b: string): number {
  return a.length - b.length || Number(a > b) - Number(a < b);
}
