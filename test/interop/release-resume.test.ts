/** A job whose image is rebuilt while it runs, so that this release meets the released one's plan and journal. */
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { ENTRY, startJob, succeed } from "../harness/command.ts";
import { Folder } from "../harness/folder.ts";
import { GATE, until } from "../harness/probe.ts";
import { prose, WORD_COUNT } from "../harness/words.ts";
import { builtRelease } from "../release/release.ts";

const urlOf = (path: string) => JSON.stringify(pathToFileURL(path).href);
const IMAGE = `
  import { existsSync } from "node:fs";
  const isReleased = process.argv[2] !== "run" && !existsSync(process.env.PROBE + "/rebuilt");
  await import(isReleased ? ${urlOf(`${builtRelease()}/dist/mapreduce.mjs`)} : ${urlOf(ENTRY)});`;

const MODULE = `${GATE}${WORD_COUNT}
  import { appendFileSync } from "node:fs";
  export async function setup(ctx) {
    if (ctx.role === "map") return;
    if (ctx.task.index === 0 && ctx.task.attempt === 0) throw new Error("only once");
    appendFileSync(process.env.PROBE + "/reducers", ctx.task.index + "\\n");
    if (ctx.task.index === 1) await gate(ctx, "end");
  }`;

it("goes on from a plan and a journal of version 1, with their cuts, failures and finished reducers", async () => {
  const files = { in: prose(1, 500) };
  const shape = {
    map: { splitSize: "8Ki" },
    reduce: { tasks: 2, speculative: false },
    sort: { total: true },
  };
  const probe = Folder.temporary({ "image.mjs": IMAGE });
  const job = startJob(
    { ...shape, module: MODULE },
    { files, program: [process.execPath, probe.at("image.mjs")], env: { PROBE: probe.path } },
  );
  const stored = (kind: string) =>
    job.out
      .files()
      .filter((name) => name.includes(kind) && !name.includes("/."))
      .map((name) => JSON.parse(job.out.text(name)));
  const hasFirstReducer = () =>
    stored("journal")
      .flatMap(({ entries }) => entries)
      .some(({ outcome }) => outcome?.result && outcome.attempt.role === "reduce");
  await until(() => probe.has("reducers") && hasFirstReducer(), job.said);
  expect(new Set([...stored("plan"), ...stored("journal")].map(({ version }) => version))).toEqual(
    new Set([1]),
  );

  probe.write({ rebuilt: "" });
  for (const { pid, kind } of job.processes()) if (kind !== "other") process.kill(pid, "SIGKILL");
  probe.write({ "gate-end": "" });

  const end = await job.done;
  expect(end.code, end.stderr).toBe(0);
  const calm = await succeed({ ...shape, module: WORD_COUNT }, { files });
  expect(end.out.parts()).toEqual(calm.out.parts());
  expect(end.counters).toMatchObject({ "Failed reduce tasks": 1, "Map input records": 500 });
  expect(probe.text("reducers").match(/0/g)).toHaveLength(1);
});
