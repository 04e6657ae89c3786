/** What all commands that may reach a cluster share. */
import { codeOf, JobError, messageOf } from "../../api/job-error.ts";
import { statusOf } from "../kube/connect.ts";
import { leave } from "../kube/leaving.ts";
import { LostContact } from "./follow.ts";

/** Returns the exit code. A failed call is the cluster's trouble and no bug, so it is shown without a stack. */
export async function asClusterCommand(work: () => Promise<number>): Promise<number> {
  // Whoever read the output, such as `head`, has had enough.
  process.stdout.on("error", (error) => leave(codeOf(error) === "EPIPE" ? 0 : 1));
  try {
    return await work();
  } catch (error) {
    if (codeOf(error) === "EPIPE") return 0;
    throw explained(error);
  }
}

export function explained(error: unknown): unknown {
  if (error instanceof LostContact) return new JobError("InvalidSpec", error.message);
  if (statusOf(error)) return new JobError("InvalidSpec", `The cluster refused: ${messageOf(error)}`);
  if (codeOf(error) === undefined) return error;
  const isOfAFile = error instanceof Error && "path" in error;
  const cause = messageOf(error) || codeOf(error);
  return new JobError(
    "InvalidSpec",
    isOfAFile ? `${cause}` : `The server cannot be reached: ${cause}. Check the context and the network.`,
  );
}
