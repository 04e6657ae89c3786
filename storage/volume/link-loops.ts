import * as fs from "node:fs/promises";
import { JobError } from "../../api/job-error.ts";

/**
 * Refuses a folder whose path passes twice through the same name of the same folder, since a walk that came there would
 * never end. Nearly all paths repeat no name, and cost no call.
 */
export async function refuseLinkLoop(folder: string): Promise<void> {
  const names = folder.split("/");
  const last = names.length - 1;
  const pathOf = (count: number): string => names.slice(0, count).join("/") || "/";
  for (let first = 1; first < last; first++) {
    if (names[first] !== names[last]) continue;
    if ((await fs.realpath(pathOf(first))) !== (await fs.realpath(pathOf(last)))) continue;
    for (let count = last; count > first; count--) {
      if (!(await fs.lstat(pathOf(count))).isSymbolicLink()) continue;
      const message = `${pathOf(count)} is a link to a folder that holds it, so the links form a loop. Remove it, or leave it out with a glob.`;
      throw new JobError("InvalidInput", message);
    }
  }
}
