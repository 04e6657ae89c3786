import { joinPath, schemeOf } from "../../storage/storage.ts";
import type { Output } from "./layout.ts";

/**
 * The commit rests on a store that refuses to create a file twice, and some servers ignore that condition. A volume
 * needs no probe, since the kernel refuses a second link of one name. Returns the warnings.
 */
export async function probeExclusiveCreate({ storage, path }: Output, folder: string): Promise<string[]> {
  if (!schemeOf(path)) return [];
  const probe = joinPath(folder, "probe");
  await storage.create(probe, "first");
  if (!(await storage.create(probe, "second"))) return [];
  return [
    `The server of ${path} lets a file be created twice, as when it ignores If-None-Match. ` +
      "Two jobs that write there at once could both commit, and mix their parts. Run one at a time, or upgrade the server.",
  ];
}
