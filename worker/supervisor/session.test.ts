import { expect, it } from "vitest";
import { LIMITS } from "../../api/limits.ts";
import { heartbeatSchema } from "../../platform/protocol/heartbeat.ts";
import { Session } from "./session.ts";

it("tells a backlog of the largest outcomes in heartbeats that each fit a request", () => {
  const session = new Session({ slot: "map-1-0", podUid: "pod", node: "node", url: "url" });
  const name = "\x01".repeat(LIMITS.counterNameChars);
  const counters = Array(LIMITS.userCounters).fill([name, name, 1]);
  const indexes = [0, 1, 2, 3, 4, 5, 6];
  for (const index of indexes) {
    const attempt = { id: `map-${index}`, role: "map", index, number: 0 };
    session.finish({ attempt, result: { digest: 0, parts: [], observations: [], counters } });
  }
  const told = [];
  for (let more = true; more; ) {
    const heartbeat = heartbeatSchema.parse(session.heartbeat());
    expect(Buffer.byteLength(JSON.stringify(heartbeat))).toBeLessThan(LIMITS.requestBytes);
    told.push(...heartbeat.outcomes.items.map(({ attempt }) => attempt.index));
    more = heartbeat.outcomes.more;
    session.obey({
      ...heartbeat,
      planId: "plan",
      outcomesSeen: told.length,
      catalog: { from: 0, items: [] },
    });
  }
  expect(told).toEqual(indexes);
});
