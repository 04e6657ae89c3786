/** A word count that stops at gates, so that a test can break things at a known point of it. */
import { expect } from "vitest";
import { succeed } from "../harness/command.ts";
import { prose, WORD_COUNT } from "../harness/words.ts";
import type { Namespace } from "./namespace.ts";

export const MAPS = 12;
/** All files have one size, so that the maps run in order. */
const FILE_BYTES = 10_000;
const FILES = Object.fromEntries(
  Array.from({ length: MAPS }, (_, i) => [`in/${10 + i}`, prose(i, 200).padEnd(FILE_BYTES)]),
);

/** A task waits until its gate's file holds a number above its own. Reducers come after the maps. */
const MODULE = `${WORD_COUNT}
  import { readFileSync } from "node:fs";
  import { setTimeout as sleep } from "node:timers/promises";
  export async function setup({ params, role, task }) {
    const place = role === "map" ? task.index : ${MAPS};
    while (params.gate && Number(readFileSync(params.gate, "utf8")) <= place) await sleep(100);
  }`;

const SHAPE = { splitSize: FILE_BYTES, speculative: false, maxAttempts: 1 };

export async function undisturbedParts() {
  return (await succeed({ module: MODULE, map: SHAPE, reduce: { tasks: 2 } }, { files: FILES })).out.parts();
}

export async function submitGated(space: Namespace, name: string, spec: Record<string, unknown> = {}) {
  // Files that are written again would count as new input for a checkpoint.
  if (!space.data.names().includes("in")) space.data.write(FILES);
  space.data.write({ [`${name}.gate`]: "0" });
  const job = await space.submit(name, {
    module: MODULE,
    params: { gate: `/data/${name}.gate` },
    map: { ...SHAPE, maxPods: 2 },
    // With settings of its own, a reduce pod runs no maps.
    reduce: { tasks: 2, maxPods: 1, maxAttempts: 1, resources: { requests: { cpu: "400m" } } },
    ...spec,
  });
  const open = (maps = MAPS + 1) => space.data.write({ [`${name}.gate`]: String(maps) });
  /** Lets so many maps finish, and waits until the status shows that they have. */
  const advance = async (maps: number) => {
    open(maps);
    await expect.poll(job.status).toMatchObject({ phase: "Running", map: { succeeded: maps } });
  };
  return { job, open, advance };
}
