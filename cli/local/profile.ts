/** `mapreduce run --profile`. */
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import type { JobSpec } from "../../api/spec.ts";
import { PROFILE_VARIABLE, type ProfileRow } from "../../platform/diagnosis.ts";

const rowsSchema = z.array(
  z.object({ name: z.string(), place: z.string(), selfMs: z.number(), totalMs: z.number() }),
);

export function profiledSpec(spec: JobSpec, folder: string): JobSpec {
  return { ...spec, env: [...(spec.env ?? []), { name: PROFILE_VARIABLE, value: folder }] };
}

/** The rows of all attempts. A worker that was ended as it wrote has left half a file, which is passed over. */
export async function readProfiles(folder: string): Promise<ProfileRow[]> {
  const profiles: ProfileRow[][] = [];
  for (const name of await readdir(folder)) {
    const text = await readFile(join(folder, name), "utf8");
    if (text.endsWith("}]")) profiles.push(rowsSchema.parse(JSON.parse(text)));
  }
  return profiles.flat();
}
