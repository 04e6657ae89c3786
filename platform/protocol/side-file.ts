import * as z from "zod";

/** A side file as planning copied it into the job's staging. */
export const sideFileSchema = z.object({
  /** Its name in the working folder. */
  name: z.string(),
  /** Where it came from, for messages. */
  origin: z.string(),
  /** A folder is stored as a tar. */
  kind: z.enum(["file", "folder", "archive"]),
  /** Its bytes are those of the files `STEM-0`, `STEM-1` and so on, on the output's storage. */
  stem: z.string(),
  pages: z.int().min(0),
  /** Stands for its content. Older plans lack it. */
  sha256: z.string().optional(),
});
export type SideFile = z.infer<typeof sideFileSchema>;
