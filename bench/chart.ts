import { US } from "./contenders.ts";
import type { Result } from "./race.ts";

const WIDTH = 720;
const LABEL_WIDTH = 120;
const BAR_WIDTH = 520;
const ROW = 20;
const STYLE = `text { font: 13px system-ui, sans-serif; fill: #1f2328 } .title { font-weight: 600 }
rect { fill: #afb8c1 } .us { fill: #0969da }
@media (prefers-color-scheme: dark) { text { fill: #e6edf3 } rect { fill: #57606a } .us { fill: #4493f8 } }`;

/** Each work's times as bars, scaled to its slowest program. */
export function chartOf(works: ReadonlyMap<string, readonly Result[]>): string {
  const shapes: string[] = [];
  let y = 0;
  for (const [title, all] of works) {
    const results = all
      .filter(({ name }) => !name.startsWith(`${US},`))
      .sort((a, b) => a.seconds - b.seconds);
    if (results.length < 2) continue;
    y += 1.5 * ROW;
    shapes.push(`<text class="title" y="${y - 4}">${title}</text>`);
    for (const { name, seconds } of results) {
      const width = Math.round((BAR_WIDTH * seconds) / (results.at(-1)?.seconds ?? 1));
      y += ROW;
      shapes.push(
        `<text y="${y - 4}">${name}</text>`,
        `<rect class="${name === US ? "us" : "peer"}" x="${LABEL_WIDTH}" y="${y - 16}" width="${width}" height="15"/>`,
        `<text x="${LABEL_WIDTH + width + 6}" y="${y - 4}">${seconds.toFixed(1)} s</text>`,
      );
    }
  }
  const head = `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${y + 8}" role="img">`;
  return [
    head,
    "<title>Time of each work. Shorter is faster.</title>",
    `<style>${STYLE}</style>`,
    ...shapes,
    "</svg>\n",
  ].join("\n");
}
