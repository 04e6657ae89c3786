import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { present } from "../../platform/assert.ts";
import { PROFILE_VARIABLE, type ProfileRow } from "../../platform/diagnosis.ts";

export function saveProfile(attemptId: string, rows: readonly ProfileRow[]): void {
  const folder = present(process.env[PROFILE_VARIABLE], "the folder of the profiles");
  writeFileSync(join(folder, `${attemptId}.json`), JSON.stringify(rows));
}
