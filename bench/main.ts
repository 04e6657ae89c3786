/** Sorts random lines with `mapreduce run` and with GNU sort in turn, and checks that the outputs are the same. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { API_VERSION, KIND } from "../api/names.ts";
import { formatBytes, parseBytes } from "../api/quantity.ts";
import { writeRandomLines } from "./inputs.ts";
import { type Measurement, measure, median } from "./measure.ts";

const C_LOCALE = { LC_ALL: "C" };

/** Ranges of the first character, so that the parts one after another are sorted as a whole. */
const BY_RANGE =
  "export const partition = (line, reducers) => ((line.charCodeAt(0) - 0x30) * reducers) >> 6;";

const JOBS = [
  { name: "sorted as a whole", module: { inline: BY_RANGE }, join: ["cat"] },
  { name: "no code, each part sorted", module: undefined, join: ["sort", "--merge"] },
];

const { values } = parseArgs({
  options: { size: { type: "string", default: "1G" }, runs: { type: "string", default: "3" } },
});
const folder = mkdtempSync(join(tmpdir(), "mapreduce-bench-"));
const input = join(folder, "input");
const expected = join(folder, "expected");
const output = join(folder, "output");

async function runOurs(job: (typeof JOBS)[number]): Promise<Measurement> {
  const manifest = join(folder, "job.yaml");
  const spec = { input: [{ path: input }], output: { path: output }, module: job.module };
  writeFileSync(manifest, JSON.stringify({ apiVersion: API_VERSION, kind: KIND, spec }));
  const measurement = await measure([
    process.execPath,
    "dist/mapreduce.mjs",
    "run",
    manifest,
    "--workers",
    "2",
  ]);
  const parts = readdirSync(output).filter((name) => name.startsWith("part-"));
  const options = { cwd: output, env: { ...process.env, ...C_LOCALE } };
  execFileSync("sh", ["-c", '"$@" | cmp - "$0"', expected, ...job.join, ...parts.sort()], options);
  rmSync(output, { recursive: true });
  return measurement;
}

async function runPeer(): Promise<Measurement> {
  rmSync(expected, { force: true });
  const measurement = await measure(["sort", "--parallel=2", "-S", "512M", "-o", expected, input], C_LOCALE);
  // Untimed. Left to the kernel, this write would land in the middle of our run.
  execFileSync("sync", [expected]);
  return measurement;
}

try {
  await writeRandomLines(input, parseBytes(values.size));
  console.log(
    `${values.size} of 100-byte lines, Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`,
  );
  for (const job of JOBS) {
    const rounds: { peer: Measurement; ours: Measurement }[] = [];
    while (rounds.length < Number(values.runs))
      rounds.push({ peer: await runPeer(), ours: await runOurs(job) });
    const seconds = (side: "peer" | "ours"): string =>
      median(rounds.map((round) => round[side].seconds)).toFixed(2);
    const ratio = median(rounds.map(({ peer, ours }) => ours.seconds / peer.seconds)).toFixed(2);
    const peak = formatBytes(Math.max(...rounds.map(({ ours }) => ours.peakBytes)));
    console.log(
      `${job.name}: ${ratio} × GNU sort's time (${seconds("ours")} s against ${seconds("peer")} s)`,
    );
    console.log(`  largest worker: ${peak}`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
