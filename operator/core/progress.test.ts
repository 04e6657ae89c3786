import { expect, it } from "vitest";
import { decide, progressOf } from "../../test/harness/operator-facts.ts";

/** Takes a job through these progresses. Returns its last status, and what its Events said. */
function follow(progresses) {
  const said = [];
  let status = decide().status;
  for (const fields of progresses) {
    const decision = decide({ job: { status }, state: { progress: progressOf(fields) } });
    said.push(...decision.events.map(({ message }) => message));
    status = decision.status;
  }
  return { status, said };
}

it("tells of a step's start and its success, and of none of its rounds", () => {
  const rank = (phase, rounds) => ({ steps: [{ name: "rank", phase, rounds }], step: { name: "rank" } });
  const rounds = Array.from({ length: 50 }, (_, i) => [rank("Running", i + 1), rank("Pending", i + 1)]);
  const last = rank("Succeeded", 50);
  const { status, said } = follow([rank("Pending", 0), ...rounds.flat(), last, last]);
  expect(said).toEqual(["The step rank has started.", "The step rank has succeeded after 50 rounds."]);
  expect(status).toMatchObject(last);
});

it("tells of both for a step that began and ended between two reports", () => {
  const { said } = follow([{ steps: [{ name: "top", phase: "Succeeded", rounds: 1 }] }]);
  expect(said).toEqual(["The step top has started.", "The step top has succeeded."]);
});

it("tells of each warning and failure once", () => {
  const news = { warnings: ["Odd."], lastFailure: "It threw." };
  expect(follow([news, news, { warnings: ["Odd.", "Odder."] }]).said).toEqual([
    "Odd.",
    "It threw.",
    "Odder.",
  ]);
});
