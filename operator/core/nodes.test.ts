import { expect, it } from "vitest";
import { allows } from "./nodes.ts";

const node = { name: "a", labels: { pool: "gpu", cards: "4" }, taints: [] };
const term = (key, operator, ...values) => ({ matchExpressions: [{ key, operator, values }] });

it.each([
  [true, [term("pool", "In", "cpu"), term("pool", "In", "gpu")]],
  [false, [term("pool", "NotIn", "gpu")]],
  [true, [term("zone", "NotIn", "east")]],
  [false, [term("zone", "Exists")]],
  [false, [term("pool", "DoesNotExist")]],
  [true, [term("cards", "Gt", "3")]],
  [false, [term("cards", "Lt", "4")]],
  [
    false,
    [
      {
        ...term("pool", "Exists"),
        matchFields: [{ key: "metadata.name", operator: "NotIn", values: ["a"] }],
      },
    ],
  ],
  [false, [{}]],
])("says %s of the affinity %j", (expected, terms) => {
  expect(allows({ terms }, node)).toBe(expected);
});

it.each([
  [false, []],
  [true, [{ operator: "Exists" }]],
  [true, [{ key: "team", value: "red" }]],
  [false, [{ key: "team", value: "blue" }]],
  [false, [{ key: "other", operator: "Exists" }]],
  [false, [{ key: "team", operator: "Exists", effect: "NoExecute" }]],
])("says %s of the tolerations %j", (expected, tolerations) => {
  const taints = [
    { key: "team", value: "red", effect: "NoSchedule" },
    { key: "soft", effect: "PreferNoSchedule" },
  ];
  expect(allows({ tolerations }, { ...node, taints })).toBe(expected);
});
