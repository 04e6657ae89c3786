import { expect, it } from "vitest";
import { FetchPlan } from "./fetch-plan.ts";

/** Each host has one map. */
function planOf(hosts, partition) {
  const plan = new FetchPlan(hosts, partition);
  for (let map = 0; map < hosts; map++)
    plan.learn({ state: "ready", map, attempt: `map-${map}`, digest: 1, pod: `map-1-${map}`, url: "url" });
  return plan;
}

it("spreads the reducers over the hosts, at each step of their walk", () => {
  const plans = Array.from({ length: 400 }, (_, partition) => planOf(8, partition));
  for (let step = 0; step < 8; step++) {
    const readers = new Map();
    for (const { pod } of plans.map((plan) => plan.take(0))) readers.set(pod, (readers.get(pod) ?? 0) + 1);
    expect(readers.size).toBe(8);
    // An even share is 50.
    expect(Math.max(...readers.values())).toBeLessThan(80);
  }
  expect(plans.filter((plan) => plan.take(0))).toEqual([]);
});

it("asks a busy host again after the others, and does not report it", () => {
  const plan = planOf(3, 0);
  const first = plan.take(0);
  plan.release(first.pod, "busy", 0);
  expect(plan.trouble).toBeUndefined();
  expect([plan.take(250), plan.take(250), plan.take(250)].map(({ pod }) => pod === first.pod)).toEqual([
    false,
    false,
    true,
  ]);
});

it("lets a host that failed or is busy rest ever longer, and reports it until it answers", () => {
  const plan = planOf(1, 0);
  plan.release(plan.take(0).pod, "failed", 0);
  expect(plan.trouble.unreachable).toEqual([{ pod: "map-1-0", failures: 1 }]);
  expect(plan.take(249)).toBeUndefined();
  plan.release(plan.take(250).pod, "busy", 250);
  expect(plan.trouble).toBeUndefined();
  expect(plan.take(749)).toBeUndefined();
  expect(plan.take(750)).toBeDefined();
});
