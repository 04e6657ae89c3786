import { expect, it } from "vitest";
import { contender, starvedOf } from "../../test/harness/operator-facts.ts";
import { admit } from "./admission.ts";

const NO_CAPS = { overall: 0, perNamespace: 0 };
const queued = (name, namespace = "blue") => contender(name, { isActive: false, namespace });
const admitted = (jobs, caps, nowMs = 0) =>
  [...admit(jobs, caps, nowMs)].filter(([, { is }]) => is === "go").map(([uid]) => uid);

it("gives the seats that the caps leave to the most senior", () => {
  const jobs = [contender("a"), queued("b"), queued("c", "red"), queued("d", "green")];
  expect(admitted(jobs, { overall: 2, perNamespace: 0 })).toEqual(["b"]);
  expect(admitted(jobs, { overall: 0, perNamespace: 1 })).toEqual(["c", "d"]);
});

it("queues a new job behind its own namespace's quota, and not behind the nodes", () => {
  const others = [queued("b"), queued("c", "red")];
  const behindQuota = [contender("a", starvedOf("Quota")), ...others];
  expect(admitted(behindQuota, NO_CAPS)).toEqual(["c"]);
  expect(admit(behindQuota, NO_CAPS, 0).get("b").message).toContain("the quota of blue, behind the job a");
  expect(admitted([contender("a", starvedOf("Capacity")), ...others], NO_CAPS)).toEqual(["b", "c"]);
});

it("lets one job try out of order when the first in line has starved for a minute", () => {
  const jobs = [contender("a", starvedOf("Quota")), queued("b"), queued("c")];
  expect([admitted(jobs, NO_CAPS, 59_999), admitted(jobs, NO_CAPS, 60_000)]).toEqual([[], ["b"]]);
});
