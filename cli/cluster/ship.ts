/** Packs files of this machine into a ConfigMap, for `files[].configMap`. */
import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import { JobError, messageOf } from "../../api/job-error.ts";
import { MIB } from "../../api/limits.ts";
import type { FileSpec } from "../../api/spec/code.ts";

const MAX_CONFIG_MAP_BYTES = MIB;
const KEY_CHARS = 200;

export interface LocalFile {
  path: string;
  name: string;
  archive: boolean;
}

export interface FilesConfigMap {
  apiVersion: "v1";
  kind: "ConfigMap";
  metadata: { name: string };
  immutable: true;
  binaryData: Record<string, string>;
}

export async function ship(
  configMapName: string,
  localFiles: readonly LocalFile[],
): Promise<{ configMap?: FilesConfigMap; files: FileSpec[] }> {
  if (localFiles.length === 0) return { files: [] };
  const binaryData: Record<string, string> = {};
  const files: FileSpec[] = [];
  let roomBytes = MAX_CONFIG_MAP_BYTES;
  for (const [index, { path, name, archive }] of localFiles.entries()) {
    const content = await contentOf(path, roomBytes).catch((error: unknown) => {
      throw new JobError("InvalidSpec", `The side file ${path} cannot be sent: ${messageOf(error)}`);
    });
    roomBytes -= content.length;
    // Keys allow few characters, so the file's real name travels in the spec.
    const key = `${index}-${basename(path)
      .replace(/[^\w.-]/g, "_")
      .slice(-KEY_CHARS)}`;
    binaryData[key] = content.toString("base64");
    files.push({ configMap: { name: configMapName, key }, name, archive: archive || undefined });
  }
  const metadata = { name: configMapName };
  return { configMap: { apiVersion: "v1", kind: "ConfigMap", metadata, immutable: true, binaryData }, files };
}

async function contentOf(path: string, roomBytes: number): Promise<Buffer> {
  const stats = await stat(path);
  if (!stats.isFile()) throw new Error("it is not a plain file. Pack a folder with tar, and use -archives.");
  if (stats.size <= roomBytes) return readFile(path);
  throw new Error(
    "side files travel in a ConfigMap, which holds 1 MiB in all. Put it in the image, or on a volume of the " +
      "job, and give its path there with -cacheFile or -cacheArchive.",
  );
}
