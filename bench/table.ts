import { MIB } from "../api/limits.ts";
import type { Result } from "./race.ts";

export const HEADER =
  "| Work | Program | Time over ours | Time (s) | CPU (s) | Memory (MiB) |\n|---|---|---|---|---|---|";

/** Rows of the Markdown table in docs/performance.md. */
export function rowsOf(title: string, results: readonly Result[], runsCommands = false): string {
  const rows = results.map(
    ({ name, ratio, seconds, cpuSeconds, engineSeconds, peakBytes, workerBytes }, i) => {
      const worker = workerBytes > 0 ? ` (a worker: ${Math.round(workerBytes / MIB)})` : "";
      const memory = `${Math.round(peakBytes / MIB)}${worker}`;
      const share = runsCommands ? ` (its own: ${Math.round((100 * engineSeconds) / cpuSeconds)}%)` : "";
      const cells = [
        i === 0 ? title : "",
        name,
        i === 0 ? "" : ratio.toFixed(2),
        seconds.toFixed(2),
        `${cpuSeconds.toFixed(1)}${share}`,
        memory,
      ];
      return `| ${cells.join(" | ")} |`;
    },
  );
  return rows.join("\n");
}
