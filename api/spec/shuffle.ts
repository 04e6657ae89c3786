import * as z from "zod";

export const shuffleCompressionSchema = z.enum(["none", "deflate", "zstd"]);
export type ShuffleCompression = z.infer<typeof shuffleCompressionSchema>;

export const shuffleSchema = z.strictObject({
  compression: shuffleCompressionSchema
    .optional()
    .describe(
      "How map outputs are compressed on their way to the reducers, for a slow network. Default: none.",
    ),
});
