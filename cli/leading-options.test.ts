import { expect, it } from "vitest";
import { subcommandFirst } from "./leading-options.ts";

it.each([
  ["-n team status job -w", "status -n team job -w"],
  ["--context=prod -nteam logs job", "logs --context=prod -nteam job"],
  ["-n status status", "status -n status"],
  ["status -n team", "status -n team"],
  ["--help", "--help"],
  ["-n", "-n"],
])("reads %s as %s", (given, read) => {
  expect(subcommandFirst(given.split(" ")).join(" ")).toBe(read);
});
