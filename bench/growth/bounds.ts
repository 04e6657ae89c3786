import { MIB } from "../../api/limits.ts";

/** At ten times the size, CPU time may be so many times as long. */
const MAX_GROWTH = 12;

/** Puts figures into words for a table, and counts those that are past their bounds. */
export class Bounds {
  misses = 0;

  growth(times: number): string {
    return this.check(times.toFixed(1), times <= MAX_GROWTH);
  }

  /** Of a work's two sizes. The bound is for the larger. */
  memory(smallBytes: number, largeBytes: number, boundBytes: number): string {
    const [small, large, bound] = [smallBytes, largeBytes, boundBytes].map((bytes) =>
      Math.round(bytes / MIB),
    );
    // Zero would mean that the process was never seen.
    return this.check(`${small}, ${large} (${bound})`, largeBytes > 0 && largeBytes <= boundBytes);
  }

  check(figure: string, holds: boolean): string {
    if (holds) return figure;
    this.misses++;
    return `**${figure}: past its bound**`;
  }
}

export function printHeader(...titles: string[]): void {
  printRow(...titles);
  console.log(`|${"---|".repeat(titles.length)}`);
}

export function printRow(...cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}
