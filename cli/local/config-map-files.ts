import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { JobError } from "../../api/job-error.ts";
import type { ConfigMapKey } from "../../api/spec/code.ts";
import type { JobSpec } from "../../api/spec.ts";
import type { ConfigMap } from "../job/manifest.ts";
import { withTemporaryFolder } from "./temporary-folder.ts";

/** Stands in for the kubelet: while `work` runs, the side files that come from ConfigMaps lie in a folder. */
export async function withConfigMapFiles<Result>(
  spec: JobSpec,
  configMaps: readonly ConfigMap[],
  work: (spec: JobSpec) => Promise<Result>,
): Promise<Result> {
  if (!spec.files?.some((file) => file.configMap)) return work(spec);
  const files = [...spec.files];
  return withTemporaryFolder("files", async (folder) => {
    for (const [index, { configMap, name, archive }] of files.entries()) {
      if (!configMap) continue;
      const [key, content] = lookUp(configMap, configMaps, index);
      const path = join(folder, `${index}-${encodeURIComponent(key).slice(-200)}`);
      await writeFile(path, content);
      files[index] = { path, name: name ?? key, archive };
    }
    return work({ ...spec, files });
  });
}

function lookUp(
  { name, key }: ConfigMapKey,
  configMaps: readonly ConfigMap[],
  index: number,
): [string, Buffer] {
  const { data = {}, binaryData = {} } = configMaps.find(({ metadata }) => metadata.name === name) ?? {};
  const decoded = (values: Record<string, string>, encoding: BufferEncoding): [string, Buffer][] =>
    Object.entries(values).map(([file, value]) => [file, Buffer.from(value, encoding)]);
  const all = [...decoded(data, "utf8"), ...decoded(binaryData, "base64")];
  const chosen = all.find(([file]) => (key === undefined ? all.length === 1 : file === key));
  if (chosen) return chosen;
  const advice = "Put the ConfigMap in the same file and name its key, or use a path.";
  throw new JobError(
    "InvalidSpec",
    `spec.files[${index}].configMap: the manifest has no such file in "${name}". ${advice}`,
  );
}
