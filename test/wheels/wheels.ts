import { execFileSync } from "node:child_process";

/** The folder of the wheels. The first call on a machine downloads them. */
export function wheelsFolder(): string {
  return execFileSync("test/wheels/install", {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  }).trim();
}
