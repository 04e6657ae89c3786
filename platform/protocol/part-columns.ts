/**
 * The columns of a part, where its rows chose them. They are stored once in the staging under their digest, and each part
 * names that file, so a job of many wide parts keeps its journal small.
 */
import * as z from "zod";

const partColumnsSchema = z.array(z.tuple([z.string(), z.string()]));
/** Each column's name, and its type in words. */
export type PartColumns = z.infer<typeof partColumnsSchema>;

export const columnsFileSchema = z.object({ version: z.literal(1), columns: partColumnsSchema });
export type ColumnsFile = z.infer<typeof columnsFileSchema>;
