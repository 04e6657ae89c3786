import { expect, it } from "vitest";
import { LIMITS } from "../../api/limits.ts";
import { heartbeatSchema } from "../../platform/protocol/heartbeat.ts";
import { Session } from "./session.ts";

function ordersFor({ epoch, seq }, more = {}) {
  const lists = { attempts: [], assignments: [], catalogs: [], copies: [], groups: [] };
  return { epoch, seq, outcomesSeen: 0, unattended: false, job: { planId: "plan" }, ...lists, ...more };
}

const refOf = (stage, index) => ({
  id: `${stage}-${index}`,
  group: "group",
  stage,
  role: "map",
  index,
  number: 0,
});
const held = (stage, index) => ({ attempt: refOf(stage, index), result: { counters: [] }, isHeld: true });

it("drops the outputs of stages that are not kept, and tells a successor which it still holds", () => {
  const session = new Session({});
  session.finish(held("old", 0));
  session.finish(held("new", 0));
  expect(session.obey(ordersFor(session.heartbeat(), { outcomesSeen: 2 })).drop).toEqual([]);
  expect(session.obey(ordersFor(session.heartbeat(), { outcomesSeen: 2, keep: ["new"] })).drop).toEqual([
    "old-0",
  ]);
  session.follow(2);
  const told = session.heartbeat().outcomes.items.map(({ attempt, isHeld }) => [attempt.id, isHeld]);
  expect(Object.fromEntries(told)).toEqual({ "old-0": false, "new-0": true });
});

it("does not start an attempt again whose outcome the AppMaster has yet to hear", () => {
  const session = new Session({});
  session.finish(held("map", 0));
  const attempts = [refOf("map", 0), refOf("map", 1)];
  const work = {
    attempts,
    assignments: attempts.map((attempt) => ({ attempt })),
    groups: [{ group: "group", config: {} }],
  };
  const { start } = session.obey(ordersFor(session.heartbeat(), work));
  expect(start.map(({ assignment }) => assignment.attempt.id)).toEqual(["map-1"]);
});

it("tells a backlog of the largest outcomes in heartbeats that each fit a request", () => {
  const session = new Session({ pod: "map-1-0", podUid: "pod", node: "node", url: "url" });
  const name = "\x01".repeat(LIMITS.counterNameChars);
  const counters = Array(LIMITS.userCounters).fill([name, name, 1]);
  const indexes = [0, 1, 2, 3, 4, 5, 6];
  for (const index of indexes) {
    const attempt = { id: `map-${index}`, group: "group", stage: "map", role: "map", index, number: 0 };
    session.finish({ attempt, result: { digest: 0, inputDigest: 0, parts: [], observations: [], counters } });
  }
  const told = [];
  for (let more = true; more; ) {
    const heartbeat = heartbeatSchema.parse(session.heartbeat());
    expect(Buffer.byteLength(JSON.stringify(heartbeat))).toBeLessThan(LIMITS.requestBytes);
    told.push(...heartbeat.outcomes.items.map(({ attempt }) => attempt.index));
    more = heartbeat.outcomes.more;
    session.obey(ordersFor(heartbeat, { outcomesSeen: told.length }));
  }
  expect(told).toEqual(indexes);
});
