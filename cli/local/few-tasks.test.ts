import { expect, it } from "vitest";
import { Folder } from "../../test/harness/folder.ts";
import { StageTimer } from "./few-tasks.ts";
import { hintsFor } from "./hints.ts";

const folder = Folder.temporary({ plain: "a", "one/a.gz": "a", "two/a.gz": "aa", "two/b.gz": "b" });
const slow = { step: undefined, role: "map", tasks: 1, ms: 12_000 };

function hints(entry: object, time: object, more = {}) {
  const input = [{ ...entry, path: folder.at(entry.path) }];
  return hintsFor({ input, output: { path: "/out" }, ...more }, [{ ...slow, ...time }], 4);
}

it("times each stage, but not reducers that wait for maps", () => {
  const timer = new StageTimer();
  const progress = (maps: number) => ({ map: { total: 2, running: maps }, reduce: { total: 1, running: 1 } });
  timer.note(progress(2), 1000);
  timer.note(progress(1), 3000);
  timer.note(progress(0), 8000);
  timer.note(undefined, 9000);
  expect(timer.times).toEqual([
    { role: "map", tasks: 2, ms: 7000 },
    { role: "reduce", tasks: 1, ms: 1000 },
  ]);
});

it.each([
  [{ path: "plain" }, {}, "Only 1 map task ran for 12 s, and there are 4 workers. Lower map.splitSize"],
  [{ path: "plain" }, { role: "reduce", tasks: 3 }, "Raise reduce.tasks"],
  [{ path: "plain", linesPerSplit: 9 }, {}, "Lower the input's linesPerSplit"],
  [{ path: "one" }, {}, "a.gz cannot be split. Store it as several files"],
  [{ path: "two" }, {}, "Lower map.splitSize to make more. Each file such as"],
])("names what makes more tasks of %j %j", async (entry, time, hint) => {
  expect(await hints(entry, time)).toEqual([expect.stringContaining(hint)]);
});

it.each([
  [{ tasks: 4 }, {}],
  [{ ms: 9000 }, {}],
  [{}, { map: { maxPods: 1 } }],
  [{}, { map: { callsPerSecond: 1 } }],
])("is silent where more tasks would not help: %j %j", async (time, spec) => {
  expect(await hints({ path: "plain" }, time, spec)).toEqual([]);
});
