import { createReadStream, existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { PermanentError } from "../../api/job-error.ts";
import { LIMITS } from "../../api/limits.ts";
import { OUTPUT_NAMES } from "../../api/names.ts";

import type { Stager } from "./stager.ts";

/** Where a command may leave files for the job's output, below its attempt's folder. */
export const SIDE_OUTPUT = "output";

/** As in Hadoop, what a command leaves in `mapreduce_task_output_dir` is committed with the parts. */
export async function stageLeftFiles(attemptFolder: string, stager: Stager): Promise<void> {
  const folder = join(attemptFolder, SIDE_OUTPUT);
  if (!existsSync(folder)) return;
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()) {
    if (!statSync(join(folder, name)).isFile()) continue;
    const isReserved = Object.values(OUTPUT_NAMES).some((reserved) => name.split("/")[0] === reserved);
    if (isReserved || name.length > LIMITS.partNameChars) {
      const why = isReserved ? "the job itself uses that name" : "its name is too long";
      throw new PermanentError(
        `the command left the file ${name} for the output, but ${why}. Give it another.`,
      );
    }
    const file = await stager.open(name);
    for await (const chunk of createReadStream(join(folder, name))) file.send(chunk);
    await file.close();
  }
}
