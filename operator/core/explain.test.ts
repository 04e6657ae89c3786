import { expect, it } from "vitest";
import { decide, podOf, progressOf, requestsFor, waiting } from "../../test/harness/operator-facts.ts";

it("names the step and the round, where there are any", () => {
  const messageWith = (step) => decide({ state: { progress: progressOf({ step }) } }).status.message;
  const done = "2 of 4 maps and 0 of 4 reducers are done.";
  expect(messageWith(undefined)).toBe(done);
  expect(messageWith({ name: "rank", round: 3 })).toBe(`Step rank, round 3: ${done}`);
});

it("warns once of a pod that cannot start, while the job goes on without it", () => {
  const scene = {
    state: { progress: progressOf(), pods: requestsFor("map-1-0", "reduce-1-1") },
    workers: [podOf("map-1-0"), podOf("reduce-1-1", waiting("Fault", "has no image.", "Image"))],
  };
  const { status, reasons } = decide(scene);
  expect([status.waiting, reasons]).toEqual([undefined, ["PodCannotStart"]]);
  expect(status.message).toMatch(/are done. A reduce pod has no image.$/);
  expect(decide({ ...scene, job: { status } }).reasons).toEqual([]);
});

it("keeps the message while a new leader has yet to hear from the AppMaster", () => {
  expect(decide({ heard: undefined, status: { message: "As before." } }).status.message).toBe("As before.");
});
