/** Why tasks had to run although the job has a checkpoint. The page shows these too, so this needs no schema. */
export const MISS_CAUSES = {
  NothingStored: "the checkpoint had no result of theirs",
  NewInput: "they had not finished, or what they read is new: input, counters or their task's number",
  Changed: "the code or the settings have changed",
  Damaged: "stored results were missing or damaged",
} as const;
