import * as z from "zod";
import { LIMITS } from "../limits.ts";
import { objectName, path, withOneOf } from "./fields.ts";

const configMapKey = z.strictObject({
  name: objectName.describe("A ConfigMap in the job's namespace."),
  key: objectName.optional().describe("One of its keys. Default: the only key."),
});
export type ConfigMapKey = z.infer<typeof configMapKey>;

export const moduleSchema = withOneOf(
  z.strictObject({
    inline: z.string().max(LIMITS.specBytes).optional().describe("The module's source."),
    path: path.optional().describe("A file that holds the module's source."),
    configMap: configMapKey.optional().describe("A ConfigMap that holds the module's source."),
  }),
  "inline",
  "path",
  "configMap",
);

export const fileSchema = withOneOf(
  z.strictObject({
    path: path.optional().describe("A file or a folder."),
    configMap: configMapKey.optional().describe("A ConfigMap that holds the file."),
    name: objectName
      .optional()
      .describe("Its name in the working folder. Default: its own name, or its key."),
    archive: z
      .boolean()
      .optional()
      .describe("Unpack this zip, jar, tar or gzipped tar, and let the name stand for its folder."),
  }),
  "path",
  "configMap",
);
export type FileSpec = z.infer<typeof fileSchema>;
