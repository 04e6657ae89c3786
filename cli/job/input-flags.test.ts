import { expect, it } from "vitest";
import { withInputFlags } from "./input-flags.ts";

const LOGS = { name: "logs", path: "logs", format: "jsonl" };
const USERS = { name: "users", path: "users", format: "csv", csv: { delimiter: ";" } };
const at = (entry, path) => ({ ...entry, path });

it.each([
  ["an only entry keeps its fields", [USERS], ["a", "b"], [at(USERS, "a"), at(USERS, "b")], [0, 1]],
  ["a name changes one entry", [LOGS, USERS], ["users=a=b"], [LOGS, at(USERS, "a=b")], [1]],
  ["a name may repeat", [LOGS, USERS], ["logs=a", "logs=b"], [at(LOGS, "a"), at(LOGS, "b"), USERS], [0, 1]],
  ["a path may hold =", [LOGS], ["day=1/a"], [at(LOGS, "day=1/a")], [0]],
  ["a path replaces the rest", [LOGS, USERS], ["users=u", "l"], [at(LOGS, "l"), at(USERS, "u")], [0, 1]],
  ["a path beside the only name", [LOGS], ["b", "logs=a"], [at(LOGS, "a"), at(LOGS, "b")], [0, 1]],
  ["namesakes count as one", [LOGS, USERS, at(LOGS, "old")], ["logs=a"], [at(LOGS, "a"), USERS], [0]],
  ["bare entries lose nothing", [{ path: "x" }, { path: "y" }], ["a"], [{ path: "a" }], [0]],
  ["there may be no entry", [], ["a"], [{ path: "a" }], [0]],
])("%s", (_, entries, flags, expected, flagged) => {
  expect(withInputFlags(entries, flags)).toEqual({
    entries: expected,
    flagged: new Set(flagged),
    warnings: [],
  });
});

it("warns of the fields that it drops", () => {
  expect(withInputFlags([LOGS, USERS], ["a"])).toMatchObject({
    entries: [{ path: "a" }],
    warnings: [expect.stringMatching(/dropped their name, format, csv\. .*NAME=PATH/)],
  });
  expect(withInputFlags([LOGS, { ...USERS, name: "logs" }], ["logs=a"])).toMatchObject({
    entries: [at(LOGS, "a")],
    warnings: [expect.stringContaining("2 entries named logs")],
  });
});
