import { expect, it } from "vitest";
import { expandVars } from "./vars.ts";

const base = { input: [{ path: "/in/$(day)" }], output: { path: "/out/$(day)" } };

it("replaces variables in paths and in the strings of params, and nowhere else", () => {
  const spec = {
    ...base,
    vars: { day: "2" },
    module: { path: "/$(day).ts" },
    files: [{ path: "/f/$(day)", name: "$(day)" }, { configMap: { name: "c" } }],
    params: { "$(day)": [{ deep: "$(day)$(day)" }, 1, null] },
    steps: [{ name: "a", params: { since: "$(day)" } }],
  };
  expect(expandVars(spec)).toEqual({
    input: [{ path: "/in/2" }],
    output: { path: "/out/2" },
    module: { path: "/$(day).ts" },
    files: [{ path: "/f/2", name: "$(day)" }, { configMap: { name: "c" } }],
    params: { "$(day)": [{ deep: "22" }, 1, null] },
    steps: [{ name: "a", params: { since: "2" } }],
  });
});

it("replaces nothing without vars, and so nothing a second time", () => {
  expect(expandVars({ ...base, params: { a: "$$(x)" } })).toEqual({ ...base, params: { a: "$$(x)" } });
  const once = expandVars({ ...base, vars: { day: "$(day)$&" }, params: { a: "$$(day) $$ $(day)" } });
  expect(once.params).toEqual({ a: "$(day) $$ $(day)$&" });
  expect(expandVars(once)).toEqual(once);
});

it.each([
  ["$(dya)", "spec.params.a: $(dya) is not in spec.vars, which has day."],
  ["$(constructor)", "$(constructor) is not in spec.vars"],
  ["$(day", "spec.params.a: a $( is not closed"],
  ["$(day)".repeat(2000), "the variables stand for more than"],
])("refuses a bad reference: %#", (a, message) => {
  expect(() => expandVars({ ...base, vars: { day: "x".repeat(1000) }, params: { a } })).toThrow(message);
});
