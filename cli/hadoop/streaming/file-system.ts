/** What Hadoop's paths are here: `fs.defaultFS` says where `hdfs://` and bare paths lead. */
import { posix } from "node:path";
import { escape as escapeGlob } from "minimatch";
import { joinPath, schemeOf } from "../../../storage/storage.ts";
import { refusal } from "./arguments.ts";
import { ownGlob } from "./globs.ts";
import type { Properties } from "./properties.ts";

const GLOB_CHARS = /[*?[{\\]/;

export class FileSystem {
  readonly #defaultUri: string;
  /** Where `/` is. Undefined if bare paths are this machine's. */
  readonly #root: string | undefined;
  readonly #home: string;

  constructor(properties: Properties) {
    this.#defaultUri = properties.word("fs.defaultFS") ?? "local";
    const root = ownForm(this.#defaultUri).replace(/\/+$/, "");
    this.#root = root === "local" || root === "" ? undefined : root;
    this.#home = `/user/${properties.word("mapreduce.job.user.name") ?? ""}`;
  }

  /** A URL of one of our storages, or a path on a volume. Without a default file system, it may be relative. */
  path(given: string): string {
    const [root, path] = this.#locate(given);
    return root + path;
  }

  /** As `path`, for a glob. */
  pattern(given: string): string {
    const [root, path] = this.#locate(given);
    return GLOB_CHARS.test(path) ? escapeGlob(root, { magicalBraces: true }) + ownGlob(path) : root + path;
  }

  /** The way back: what `given` matched, written as `given` is. */
  shown(path: string, given: string, workingFolder: string): string {
    const [root] = this.#locate(given);
    const prefix = /^(hdfs|file|s3[an]):(\/\/[^/]*)?/i.exec(given)?.[0];
    const own = root ? path.slice(root.length) || "/" : path;
    if (prefix) return prefix + own.replace(/^s3:\/\/[^/]*/, "");
    if (given.startsWith("/") || schemeOf(given)) return own;
    return posix.relative(root ? this.#home : workingFolder, own) || ".";
  }

  #locate(given: string): [root: string, path: string] {
    if (given === "") throw refusal("A path is empty. Is a variable not set, or a comma left over?");
    const [isHdfs, host = "", hdfsPath] = /^hdfs:(?:\/\/([^/]*))?(\/.*)?$/is.exec(given) ?? [];
    const isBare = !isHdfs && !/^file:\//i.test(given) && !schemeOf(given);
    if (!isHdfs && !(isBare && this.#root)) return ["", ownForm(given)];
    const root = this.#root;
    if (!root || !/^(\/|(s3|az|gs|s?webhdfs):\/\/)/.test(root)) throw this.#unreachable(given);
    // Another cluster's path must not be read, or removed, on this one.
    if (host && root.includes("webhdfs://") && hostOf(root) !== hostOf(`hdfs://${host}`)) {
      throw refusal(`${given} is not on ${root}, the default file system. Write it as webhdfs://HOST:PORT/…`);
    }
    return [root, joinPath(posix.resolve(this.#home, isHdfs ? (hdfsPath ?? "/") : given)) || "/"];
  }

  #unreachable(given: string): Error {
    const now = this.#root ? `fs.defaultFS is ${this.#defaultUri}` : "fs.defaultFS is not set";
    return refusal(
      `${given} cannot be reached: ${now}, and the hdfs:// protocol is not spoken here. Say what stands for ` +
        "HDFS with -fs webhdfs://NAMENODE:9870, -fs s3a://BUCKET or -fs file:///SOME/FOLDER.",
    );
  }
}

function ownForm(uri: string): string {
  return uri.replace(/^file:(\/\/(localhost)?)?(?=\/)/i, "").replace(/^s3[an]:\/\//i, "s3://");
}

function hostOf(uri: string): string | undefined {
  return /\/\/([^/]*?)(:\d+)?(\/|$)/.exec(uri)?.[1]?.toLowerCase();
}
