import { expect, it } from "vitest";
import { jobOf } from "../../test/harness/operator-facts.ts";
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
