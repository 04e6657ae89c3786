import { expect, it } from "vitest";
import { Blocklist } from "./blocklist.ts";

function among(...nodes) {
  const blocklist = new Blocklist();
  for (const node of nodes) blocklist.meet(node);
  return blocklist;
}

it("avoids a node once three different tasks have failed on it", () => {
  const blocklist = among("a", "b", "c");
  const stubborn = {};
  for (const task of [stubborn, stubborn, stubborn, {}]) blocklist.blame("a", task);
  expect(blocklist.avoided).toEqual([]);
  blocklist.blame("a", {});
  expect(blocklist.avoided).toEqual(["a"]);
});

it("avoids none while more than a third of the nodes are suspect", () => {
  const blocklist = among("a", "b");
  for (const task of [{}, {}, {}]) blocklist.blame("a", task);
  expect(blocklist.hasSuspects).toBe(true);
  expect(blocklist.avoided).toEqual([]);
});

it("counts from nothing after a reset", () => {
  const blocklist = among("a", "b", "c");
  for (const task of [{}, {}, {}]) blocklist.blame("a", task);
  blocklist.reset();
  blocklist.blame("a", {});
  expect(blocklist.avoided).toEqual([]);
});
