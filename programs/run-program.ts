import { JobError } from "../api/job-error.ts";
import { ownLauncher, withDescriptorAdvice } from "../platform/shortage.ts";

/** The message of a `JobError` says all, so it is shown without a stack. */
export async function runProgram(main: () => unknown): Promise<void> {
  try {
    await main();
  } catch (error) {
    if (!(error instanceof JobError)) throw error;
    console.error(withDescriptorAdvice(error.message, ownLauncher()));
    process.exitCode = 1;
  }
}

/** A pod's process ends when its program does, whatever sockets and timers are left. `main` may give an exit code. */
export async function runPodProgram(main: (argument: string) => unknown): Promise<never> {
  await runProgram(async () => {
    process.exitCode = Number((await main(process.argv[3] ?? "")) ?? 0);
  });
  process.exit();
}
