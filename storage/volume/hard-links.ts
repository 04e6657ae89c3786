import { link } from "node:fs/promises";
import { dirname } from "node:path";
import { codeOf, JobError } from "../../api/job-error.ts";

const NO_LINKS = ["ENOTSUP", "ENOSYS", "EPERM"];

/**
 * Only a link makes a file both whole and at most once. A file that is opened exclusively is empty until it is
 * written, and a mounted bucket has no atomic rename either. So nothing stands in for it.
 */
export async function linkOrRefuse(draft: string, path: string): Promise<void> {
  await link(draft, path).catch((error: unknown) => {
    if (!NO_LINKS.includes(codeOf(error) ?? "")) throw error;
    throw new JobError(
      "InvalidOutput",
      `The volume of ${dirname(path)} has no hard links (${codeOf(error)}), which a safe commit needs. ` +
        "Write to az://, gs:// or s3://, or to a volume that has them, such as Azure Files over NFS. Input may stay where it is.",
    );
  });
}
