/** Why tasks had to run although the job has a checkpoint. The page shows these too, so this needs no schema. */
export const MISS_CAUSES = {
  NothingStored: "the checkpoint had no result of theirs",
  NewInput: "their input is new, or they had not finished",
  Changed: "the code or the settings have changed",
  Damaged: "stored results were missing or damaged",
} as const;
