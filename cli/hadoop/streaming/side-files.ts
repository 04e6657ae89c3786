import { basename, resolve } from "node:path";
import { schemeOf } from "../../../storage/storage.ts";
import { refusal } from "./arguments.ts";
import type { Request } from "./request.ts";

export interface SideFile {
  path: string;
  name: string;
  archive: boolean;
  /** It is on this machine, so a job on a cluster must be sent a copy. */
  isLocal: boolean;
}

export function sideFilesOf(request: Request): SideFile[] {
  const { args, properties } = request;
  const listed = (lists: string[], ...names: string[]): string[] =>
    [...lists, ...names.flatMap((name) => properties.word(name) ?? [])]
      .flatMap((list) => list.split(","))
      .filter((uri) => uri !== "");
  const local = (archive: boolean) => (uri: string) => sideFile(request, uri, archive, true);
  const cached = (archive: boolean) => (uri: string) => sideFile(request, uri, archive, false);
  const files = [
    ...args.all("file").map(local(false)),
    ...listed(args.all("files"), "tmpfiles").map(decode).map(local(false)),
    ...listed(args.all("archives"), "tmparchives").map(decode).map(local(true)),
    ...listed(args.all("cacheFile"), "mapreduce.job.cache.files").map(decode).map(cached(false)),
    ...listed(args.all("cacheArchive"), "mapreduce.job.cache.archives").map(decode).map(cached(true)),
  ];
  const byName = new Map<string, SideFile>();
  for (const file of files) {
    const other = byName.get(file.name) ?? file;
    if (other.path !== file.path || other.archive !== file.archive) {
      throw refusal(`${other.path} and ${file.path} are both named ${file.name}. Rename one with PATH#NAME.`);
    }
    byName.set(file.name, other);
  }
  return [...byName.values()];
}

function sideFile(request: Request, uri: string, archive: boolean, isLocalByDefault: boolean): SideFile {
  const [, given = "", link] = /^(.*?)(?:#([^#/]*))?$/s.exec(uri) ?? [];
  const isBare = !/^(file|hdfs):\//i.test(given) && !schemeOf(given);
  const found = isBare && isLocalByDefault ? given : request.fileSystem.path(given);
  const path = schemeOf(found) ? found : resolve(request.workingFolder, found);
  const isLocal = isLocalByDefault && (isBare || /^file:/i.test(given));
  return { path, name: link || basename(path), archive, isLocal };
}

/** These are URIs to Hadoop, where %20 is a space. */
function decode(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}
