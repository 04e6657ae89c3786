/** What a checkpoint knows of one task's result. The result's bytes lie beside it, in pages. */
import * as z from "zod";
import { sha256Of } from "../digest.ts";
import { naturalSchema, relativePathSchema, sha256Schema } from "./fields.ts";
import { columnsFileSchema } from "./part-columns.ts";
import { taskResultSchema } from "./task.ts";

const blobSchema = z.object({ sizeBytes: naturalSchema, sha256: sha256Schema });
export type StoredBlob = z.infer<typeof blobSchema>;

const storedFileSchema = z.object({
  /** Its place in the output. */
  name: relativePathSchema,
  sizeBytes: naturalSchema,
  /** One that is not kept, such as an empty part, only takes up its bytes. */
  isKept: z.boolean(),
  columns: columnsFileSchema.shape.columns.optional(),
  lacksHeader: z.boolean().optional(),
});
export type StoredFile = z.infer<typeof storedFileSchema>;

const storedResultSchema = z.object({
  name: z.string(),
  /** The number that its task had, which is in the names of its parts. */
  index: naturalSchema,
  result: taskResultSchema.pick({
    digest: true,
    sizeBytes: true,
    counters: true,
    observations: true,
    badRecord: true,
    answer: true,
  }),
  /** Where the records that it skipped were saved. */
  badRecordsPath: z.string().optional(),
  /** What it left for later tasks. */
  output: blobSchema.optional(),
  /** Its files for the job's output. Their bytes follow one another in the one blob. */
  files: z.object({ blob: blobSchema, list: z.array(storedFileSchema) }).optional(),
});
export type StoredResult = z.infer<typeof storedResultSchema>;

const envelopeSchema = z.object({ version: z.literal(1), sha256: z.string(), content: z.unknown() });

export function encodeStoredResult(content: StoredResult): string {
  return JSON.stringify({ version: 1, sha256: sha256Of(content), content });
}

/** Undefined if the text is damaged, is of another result, or was written by a newer release. */
export function decodeStoredResult(text: string, name: string): StoredResult | undefined {
  try {
    const { sha256, content } = envelopeSchema.parse(JSON.parse(text));
    const stored = storedResultSchema.parse(content);
    return sha256Of(content) === sha256 && stored.name === name ? stored : undefined;
  } catch {
    return undefined;
  }
}
