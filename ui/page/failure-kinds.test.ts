import { expect, it } from "vitest";
import { failureKindsOf } from "./failure-kinds.ts";

const sizesOf = (causes) =>
  failureKindsOf(causes.map((cause, endMs) => ({ outcome: "failed", cause, endMs }))).map(
    ({ length }) => length,
  );

it.each([
  [
    ["HTTP 401 for item 1", "HTTP 404 for item 2", "HTTP 503 for item 3", "HTTP 401 for item 4"],
    [2, 1, 1],
  ],
  [
    ["exited with code 1", "exited with code 137"],
    [1, 1],
  ],
  [
    ["got 401 for item 1", "got 404 for item 2", "got 401 for item 3", "got 404 for item 4"],
    [2, 2],
  ],
  [
    ["it answered 429", "it answered 429", "it answered 401"],
    [2, 1],
  ],
  [["bad row 7", "bad row 404", "bad row 9974"], [3]],
  [
    ["\x1b[31mbad\x1b[0m row\n at 1", "bad row\n at 2", "worse row"],
    [2, 1],
  ],
])("sorts %j into kinds", (causes, sizes) => {
  expect(sizesOf(causes)).toEqual(sizes);
});
