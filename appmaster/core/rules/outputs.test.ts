import { expect, it } from "vitest";
import { JobScene } from "../../../test/harness/job-scene.ts";

it("lets workers drop a loop's old rounds, and keeps what every round reads", () => {
  const loop = { name: "rank", from: ["seed", "links"], repeat: { maxRounds: 9 } };
  const job = new JobScene({ steps: [{ name: "links" }, { name: "seed" }, loop], limits: { total: 1 } });
  job.runUntil("rank.7.map");
  expect([...job.worker("map-1-0").holds]).toEqual(["links.reduce-0-1-0", "rank.6.reduce-0-1-0"]);
});

it("tells reducers where a map's output is, that it is lost, and where it is again", () => {
  const job = new JobScene({ maps: 2, reduce: { resources: { requests: { cpu: "2" } } } });
  const news = () => job.worker("reduce-1-0").orders.catalogs[0].items;
  job.runUntil("reduce");
  expect(news()).toMatchObject([{ state: "ready", map: 0, pod: "map-1-0" }]);
  job.lose("map-1-0");
  job.pass(1000);
  expect(news()).toEqual([{ state: "lost", map: 0 }]);
  job.finish("map-1");
  job.finish("map-0");
  expect(news().at(-1)).toMatchObject({ state: "ready", map: 0, pod: "map-1-1" });
});
