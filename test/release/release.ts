import { execFileSync } from "node:child_process";

/** The folder of the released commit, with its `dist`. The first call on a machine builds it. */
export function builtRelease(): string {
  return execFileSync("test/release/install", {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  }).trim();
}
