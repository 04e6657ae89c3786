/** Finds what `spec.files` names, and refuses what tasks could not be given. It writes nothing. */
import { JobError } from "../../api/job-error.ts";
import { GIB, LIMITS } from "../../api/limits.ts";
import type { FileSpec } from "../../api/spec/code.ts";
import { configMapMount } from "../../platform/mounts.ts";
import type { SideFile } from "../../platform/protocol/side-file.ts";
import { type Entry, joinPath, type Storage, type StorageResolver } from "../../storage/storage.ts";
import { configMapPath } from "./config-map.ts";

const MAX_NAME_BYTES = 255;

export interface FoundFile extends Pick<SideFile, "name" | "origin" | "kind"> {
  storage: Storage;
  entry: Entry;
  /** All that lies in a folder, each named by its path below it. */
  members: Entry[];
}

export interface Search {
  storageFor: StorageResolver;
  /** The output's staging, which is left out of a folder that holds it. */
  staging: string;
}

export async function findSideFiles(files: readonly FileSpec[], search: Search): Promise<FoundFile[]> {
  const found: FoundFile[] = [];
  let members = 0;
  for (const [index, file] of files.entries()) {
    const field = `spec.files[${index}]`;
    const next = await locate(file, field, files, search.storageFor);
    checkName(next.name, field, found);
    for await (const member of walk(next.storage, next.entry, search.staging)) {
      if (++members > LIMITS.sideFolderEntries) throw tooManyMembers(field);
      next.members.push(member);
    }
    checkSize(next, field);
    found.push(next);
  }
  return found;
}

async function locate(
  file: FileSpec,
  field: string,
  files: readonly FileSpec[],
  storageFor: StorageResolver,
): Promise<FoundFile> {
  const { configMap } = file;
  const ref = configMap && { ...configMap, mount: configMapMount(files, configMap.name), field };
  const path = ref ? await configMapPath({ ...ref, reason: "InvalidSpec" }, storageFor) : (file.path ?? "");
  const storage = storageFor(path);
  const entry = await storage.stat(path);
  if (!entry) throw invalid(`${field}.path: there is no file or folder ${path}. Check the path.`);
  const origin = configMap ? `${entry.name} of the ConfigMap "${configMap.name}"` : path;
  return {
    name: file.name ?? entry.name,
    origin,
    kind: kindOf(file, entry, field),
    storage,
    entry,
    members: [],
  };
}

function kindOf({ archive }: FileSpec, entry: Entry, field: string): SideFile["kind"] {
  if (entry.kind === "other") throw unreadable(entry);
  if (!archive) return entry.kind;
  if (entry.kind === "file") return "archive";
  throw invalid(`${field}: ${entry.path} is a folder, and not an archive. Leave out "archive".`);
}

function checkName(name: string, field: string, earlier: readonly FoundFile[]): void {
  const quoted = JSON.stringify(name);
  if (/^\.{0,2}$|[/\0]/.test(name) || Buffer.byteLength(name) > MAX_NAME_BYTES) {
    const rule = `Give it a name of at most ${MAX_NAME_BYTES} bytes, without "/".`;
    throw invalid(`${field}: ${quoted} cannot be a name in the working folder. ${rule}`);
  }
  const twin = earlier.findIndex((file) => file.name === name);
  if (twin >= 0)
    throw invalid(`spec.files[${twin}] and ${field} are both named ${quoted}. Give one another name.`);
}

function checkSize({ entry, members, origin }: FoundFile, field: string): void {
  const files = [entry, ...members].filter(({ kind }) => kind === "file");
  if (files.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0) <= LIMITS.sideFileBytes) return;
  const limit = `${LIMITS.sideFileBytes / GIB} GiB`;
  throw new JobError("LimitExceeded", `${field}: ${origin} is larger than ${limit}. Read it from a volume.`);
}

/** Links are followed. Unlike an input, a folder keeps its hidden names, such as `__init__.py`. */
async function* walk(
  storage: Storage,
  folder: Entry,
  skipped: string,
  above: readonly string[] = [],
): AsyncGenerator<Entry> {
  if (folder.kind !== "folder") return;
  const canonical = await storage.canonical(folder.path);
  if (above.includes(canonical))
    throw invalid(`${folder.path} is a link to a folder that holds it. Remove it, or ship an archive.`);
  for (const child of await storage.list(folder.path)) {
    if (child.kind === "other") throw unreadable(child);
    if (child.path === skipped) continue;
    const member = above.length === 0 ? child : { ...child, name: joinPath(folder.name, child.name) };
    yield member;
    yield* walk(storage, member, skipped, [...above, canonical]);
  }
}

function unreadable({ path }: Entry): JobError {
  const what = "a broken link, a loop of links, a pipe, a device or a name that is not UTF-8";
  return invalid(`spec.files: ${path} is ${what}. Ship only files and folders.`);
}

function tooManyMembers(field: string): JobError {
  const message = `the job's folders hold more than ${LIMITS.sideFolderEntries} names. Ship an archive.`;
  return new JobError("LimitExceeded", `${field}: ${message}`);
}

function invalid(message: string): JobError {
  return new JobError("InvalidSpec", message);
}
