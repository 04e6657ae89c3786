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
    language: z
      .enum(["javascript", "python"])
      .optional()
      .describe(
        "javascript, which includes TypeScript, or python. Default: python if the path or key ends in .py.",
      ),
    requirements: z
      .array(z.string().min(1).max(LIMITS.requirementChars))
      .max(LIMITS.requirements)
      .optional()
      .describe("For Python: lines of a requirements file, which pip installs once for each pod."),
  }),
  "inline",
  "path",
  "configMap",
);

export type ModuleSpec = z.infer<typeof moduleSchema>;

/** From the spec alone, since the operator has to choose an image before anyone has read the module. */
export function isPython({ language, path, configMap }: ModuleSpec): boolean {
  return language === undefined ? (path ?? configMap?.key ?? "").endsWith(".py") : language === "python";
}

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
