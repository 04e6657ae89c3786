import { expect, it } from "vitest";
import { OutcomeLog } from "./outcome-log.ts";

it("tells a successor each outcome whole, with the counters that it keeps packed", () => {
  const attempt = (index) => ({ id: `map-${index}`, stage: "map" });
  const outcomes = [
    { attempt: attempt(0), result: { digest: 1, counters: [["user", "a", 0.1]] }, isHeld: true },
    { attempt: attempt(1), result: { digest: 2, counters: [["user", "b", 2]] }, log: "said" },
    { attempt: attempt(2), failure: { message: "it threw" } },
  ];
  const log = new OutcomeLog();
  for (const outcome of structuredClone(outcomes)) log.add(outcome);
  expect(log.page.items).toEqual(outcomes);
  log.markHeard(3);
  expect(log.page.items).toEqual([]);
  log.restart();
  expect(log.page).toEqual({ from: 0, items: outcomes, more: false });
});
