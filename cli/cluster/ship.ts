/** Decides how files of this machine reach a job: small ones in a ConfigMap, and all else through a transfer pod. */
import { randomBytes } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import { basename, join, relative } from "node:path";
import { JobError, messageOf } from "../../api/job-error.ts";
import { GIB, KIB, LIMITS } from "../../api/limits.ts";
import { OUTPUT_NAMES } from "../../api/names.ts";
import type { ConfigMapKey } from "../../api/spec/code.ts";
import { present } from "../../platform/assert.ts";
import { findFiles } from "../../storage/find-files.ts";
import { joinPath } from "../../storage/storage.ts";
import { VolumeStorage } from "../../storage/volume/volume.ts";
import type { Upload } from "../transfer/transfer.ts";

/** Of a ConfigMap's 1 MiB. */
const ROOM_BYTES = 1000 * KIB;
const KEY_CHARS = 200;

export interface FilesConfigMap {
  apiVersion: "v1";
  kind: "ConfigMap";
  metadata: { name: string };
  immutable: true;
  binaryData: Record<string, string>;
}

/** Where the job finds a file. */
export type Place = { configMap: ConfigMapKey } | { path: string };

export class Shipment {
  readonly uploads: Upload[] = [];
  readonly #configMapName: string;
  readonly #folder: string;
  readonly #binaryData: Record<string, string> = {};
  #roomBytes = ROOM_BYTES;
  #count = 0;

  /** Uploads lie in the output's staging, which all of a job's pods reach, and which the next commit removes. */
  constructor(jobName: string, output: string, id: string = randomBytes(4).toString("hex")) {
    this.#configMapName = `${jobName}-${id}-files`;
    this.#folder = joinPath(output, OUTPUT_NAMES.staging, `sent-${id}`);
  }

  get configMap(): FilesConfigMap | undefined {
    if (Object.keys(this.#binaryData).length === 0) return undefined;
    const metadata = { name: this.#configMapName };
    return { apiVersion: "v1", kind: "ConfigMap", metadata, immutable: true, binaryData: this.#binaryData };
  }

  /** Errors name a module by its file, so it keeps its name. */
  module(name: string, text: string): Place {
    const content = Buffer.from(text);
    return content.length <= this.#roomBytes ? this.#pack(keyOf(name), content) : this.#upload(content, name);
  }

  async sideFile(path: string): Promise<Place> {
    try {
      const stats = await stat(path);
      if (stats.isDirectory()) return { path: this.#uploadAll(path, await filesBelow(path)) };
      if (!stats.isFile()) throw new Error("it is neither a file nor a folder.");
      if (stats.size > LIMITS.sideFileBytes)
        throw new Error(`it is larger than ${LIMITS.sideFileBytes / GIB} GiB. Read it from a volume.`);
      if (stats.size > this.#roomBytes) return this.#upload(path, basename(path));
      return this.#pack(`${this.#count++}-${keyOf(basename(path))}`, await readFile(path));
    } catch (error) {
      throw new JobError("InvalidSpec", `The side file ${path} cannot be sent: ${messageOf(error)}`);
    }
  }

  /** The files keep their names below `root`, and so their order. Returns the path that stands for them all. */
  input(root: string, names: readonly string[]): string {
    const folder = this.#uploadAll(root, names);
    const [only, second] = names;
    // A hidden file is read only if it is named outright.
    return only !== undefined && second === undefined && !only.includes("/")
      ? joinPath(folder, only)
      : folder;
  }

  /** Two files may have one name, and then the later one gets a number before it. */
  #pack(name: string, content: Buffer): Place {
    let key = name;
    while (Object.hasOwn(this.#binaryData, key)) key = `${this.#count++}-${name}`;
    this.#roomBytes -= content.length;
    this.#binaryData[key] = content.toString("base64");
    return { configMap: { name: this.#configMapName, key } };
  }

  #upload(from: string | Buffer, name: string): { path: string } {
    const to = joinPath(this.#folder, this.#count++, name);
    this.uploads.push({ from, to });
    return { path: to };
  }

  #uploadAll(root: string, names: readonly string[]): string {
    const folder = joinPath(this.#folder, this.#count++);
    for (const name of names) this.uploads.push({ from: join(root, name), to: joinPath(folder, name) });
    return folder;
  }
}

/** The one folder that holds all of a shipment's uploads. */
export function sentFolderOf([first]: readonly Upload[]): string {
  const folder = new RegExp(`^.*?/${OUTPUT_NAMES.staging}/sent-[0-9a-f]{8}(?=/)`, "s").exec(first?.to ?? "");
  return present(folder?.[0], "the folder of a shipment");
}

/** Keys allow few characters, so a side file's real name travels in the spec. */
function keyOf(name: string): string {
  return name.slice(-KEY_CHARS).replace(/[^\w.-]|^\./g, "_");
}

/** Unlike an input, a side folder keeps its hidden names. */
async function filesBelow(folder: string): Promise<string[]> {
  let names = 0;
  const admits = (): boolean => {
    if (++names <= LIMITS.sideFolderEntries) return true;
    throw new Error(`it holds more than ${LIMITS.sideFolderEntries} names. Ship an archive.`);
  };
  const files = await findFiles(new VolumeStorage(), folder, { admits });
  if (!files?.length) throw new Error("it is a folder without files.");
  return files.map(({ path }) => relative(folder, path));
}
