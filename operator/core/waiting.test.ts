import { expect, it } from "vitest";
import { ago, decide, podOf, requestsFor, waiting } from "../../test/harness/operator-facts.ts";

const starved = (podState, more = {}) =>
  decide({
    state: { starvedOf: "map", pods: requestsFor("map-1-0") },
    workers: [podOf("map-1-0", podState)],
    ...more,
  });

it("tells of a fault once, however its words change, and again if its cause does", () => {
  const first = starved(waiting("Fault", "cannot get its image: ErrImagePull.", "Image"));
  const job = { status: first.status };
  expect(first.reasons).toEqual(["WaitingForFault"]);
  expect(starved(waiting("Fault", "backs off.", "Image"), { job }).reasons).toEqual([]);
  expect(starved(waiting("Fault", "cannot mount.", "Volume"), { job }).reasons).toEqual(["WaitingForFault"]);
});

it("tells nothing of an ordinary start", () => {
  const { status, reasons } = starved(waiting("Start"));
  expect([status.message, reasons]).toEqual(["A map pod is starting.", []]);
});

it.each([
  ["Fault", 300],
  ["Start", 900],
  ["Capacity", 3600],
])("waits for a %s for %i s", (kind, seconds) => {
  const after = (waited) =>
    starved(waiting(kind), { status: { waiting: { for: kind, since: ago(waited) } } });
  expect(after(seconds - 1).status.phase).toBe("Running");
  expect(after(seconds).status.message).toContain(`gave up after waiting for ${seconds} s`);
});

it("ends a run of short waits too", () => {
  expect(starved(waiting("Start"), { runtime: { stalledSince: ago(3600) } }).reasons).toEqual([
    "WaitedTooLong",
  ]);
});
