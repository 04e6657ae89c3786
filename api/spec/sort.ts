import * as z from "zod";
import { LIMITS } from "../limits.ts";
import { count } from "./fields.ts";

export const sortSchema = z.strictObject({
  groupBy: count(1, LIMITS.sortElements)
    .optional()
    .describe(
      "How many leading elements of an array key partition and group. The rest order a group's values.",
    ),
  order: z
    .array(z.enum(["asc", "desc"]))
    .max(LIMITS.sortElements)
    .optional()
    .describe("The direction of each element of the key, or of a key that is no array. Default: asc."),
  total: z
    .boolean()
    .optional()
    .describe("Sort across parts too. The map first runs on a sample, from which the cut points are chosen."),
});
export type SortSpec = z.infer<typeof sortSchema>;
