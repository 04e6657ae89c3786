import { onTestFinished } from "vitest";
import { type Options, start } from "./command.ts";
import { until } from "./probe.ts";

/** The address that a command prints for its page. The command is stopped with the test. */
export async function addressOf({ said, child }: ReturnType<typeof start>, onFinished = onTestFinished) {
  onFinished(() => void child.kill());
  const find = () => /http:\S+(?=\n)/.exec(said.stdout + said.stderr)?.[0];
  await until(() => find() !== undefined || child.exitCode !== null, said);
  return new URL(find() ?? `none, but: ${said.stderr}`);
}

export function serve(args: string[], options?: Options, onFinished = onTestFinished) {
  return addressOf(start(["ui", ...args], options), onFinished);
}

export async function ask(page: URL, path: string) {
  return (await fetch(new URL(path, page))).json();
}
