import { expect, it } from "vitest";
import { ago, gated, jobOf, NOW_MS, unschedulable } from "../../test/harness/operator-facts.ts";
import { Arbiter } from "./arbiter.ts";

const ordinary = jobOf({ uid: "ordinary" });
const urgent = jobOf({ uid: "urgent", createdAtMs: 1 });

function withOneSeat() {
  const woken = [];
  const around = {
    podsOf: () => [],
    priorityOf: (job) => (job.uid === "urgent" ? 1 : 0),
    onAdmissionChange: (uid) => woken.push(uid),
  };
  return { arbiter: new Arbiter({ overall: 1, perNamespace: 0 }, around), woken };
}

it("admits by priority before age, and wakes the next job when the seat comes free", () => {
  const { arbiter, woken } = withOneSeat();
  for (const job of [ordinary, urgent]) arbiter.enter(job);
  expect(arbiter.admissionOf("ordinary", 0).is).toBe("wait");
  woken.length = 0;
  arbiter.enter({ ...urgent, status: { phase: "Succeeded" } });
  expect([arbiter.admissionOf("ordinary", 0).is, woken]).toEqual(["go", ["ordinary"]]);
});

it("holds the seat of a start that may have been written, until the job shows that it was not", () => {
  const { arbiter } = withOneSeat();
  arbiter.propose(ordinary, { phase: "Starting" });
  for (const job of [ordinary, urgent]) arbiter.enter(job);
  expect(arbiter.admissionOf("urgent", 0).is).toBe("wait");
  arbiter.enter({ ...ordinary, resourceVersion: "2" });
  expect(arbiter.admissionOf("urgent", 0).is).toBe("go");
});

it.each([
  ["30 s into a leader's term, if no node is coming", unschedulable("map-1-0", ["cpu"]), 30],
  ["also if its worker is gated, so that AppMasters cannot fill a queue for good", gated("map-1-0"), 30],
  [
    "only once the node that is coming is overdue",
    unschedulable("map-1-0", ["cpu"], { isNodeComing: true }),
    900,
  ],
])("sends a job that has long lacked a node back to the queue %s", (_, worker, seconds) => {
  const around = {
    podsOf: () => [worker],
    priorityOf: () => 0,
    onAdmissionChange: () => {},
  };
  const arbiter = new Arbiter({ overall: 0, perNamespace: 0 }, around);
  const status = { phase: "Starting", waiting: { for: "Capacity", since: ago(100) } };
  for (const job of [ordinary, urgent]) arbiter.enter({ ...job, status });
  const after = (waited) => {
    arbiter.review(NOW_MS + 1000 * waited);
    return arbiter.admissionOf("urgent", NOW_MS + 1000 * waited).is;
  };
  expect([0, seconds - 1, seconds].map(after)).toEqual(["go", "go", "yield"]);
});
