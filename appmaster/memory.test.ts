import { expect, it } from "vitest";
import { MIB } from "../api/limits.ts";
import { withMemoryWarning } from "./memory.ts";

const state = { stage: "running", progress: { warnings: ["The input is empty."] } };
const warningsAt = (peakMib, requestBytes) =>
  withMemoryWarning(state, { peakBytes: peakMib * MIB, requestBytes }).progress.warnings;

it.each([
  [129, 256],
  [204, 256],
  [205, 512],
  [700, 1024],
])("at a peak of %i MiB, says to request %iMi", (peakMib, advisedMib) => {
  expect(warningsAt(peakMib, 128 * MIB)).toEqual([
    "The input is empty.",
    expect.stringMatching(
      `the 128Mi that it requests.* spec.appMaster.resources.requests.memory to ${advisedMib}Mi`,
    ),
  ]);
});

it.each([128 * MIB, 0, undefined])(
  "says nothing of a peak of 128 MiB under a request of %s",
  (requestBytes) => {
    expect(warningsAt(128, requestBytes)).toEqual(["The input is empty."]);
  },
);
