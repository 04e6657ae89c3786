import { once } from "node:events";
import { posix } from "node:path";
import { type Entry, isHidden, joinPath } from "../../storage/storage.ts";
import {
  below,
  childrenOf,
  contentOf,
  matching,
  missing,
  pathIn,
  problem,
  stat,
  storageFor,
  writeFile,
} from "./files.ts";
import type { FileSystem } from "./streaming/file-system.ts";

interface Call {
  options: ReadonlySet<string>;
  fileSystem: FileSystem;
  local: FileSystem;
  user: string;
}

/** It fails by throwing, or without a word by resolving to false. The steps after it still run. */
type Step = () => Promise<unknown>;

export interface FsCommand {
  name: string;
  options: string[];
  paths: string;
  minPaths: number;
  steps(paths: string[], call: Call): Step[];
}

function onEach(
  name: string,
  options: string[],
  run: (given: string, call: Call) => Promise<unknown>,
): FsCommand {
  const steps = (paths: string[], call: Call): Step[] => paths.map((given) => () => run(given, call));
  return { name, options, paths: "PATH...", minPaths: 1, steps };
}

function copying(name: string, from: "local" | "fileSystem", to: "local" | "fileSystem"): FsCommand {
  const steps = (paths: string[], call: Call): Step[] => {
    const [sources, target = "."] = paths.length > 1 ? [paths.slice(0, -1), paths.at(-1)] : [paths];
    return [() => copy(sources, call[from], target, call[to], call.options.has("-f"))];
  };
  return { name, options: ["-f"], paths: "SOURCE... TARGET", minPaths: 1, steps };
}

export const COMMANDS: FsCommand[] = [
  { ...onEach("-ls", ["-R", "-d", "-C"], list), minPaths: 0 },
  { ...onEach("-du", ["-s"], measure), minPaths: 0 },
  onEach("-cat", [], print),
  onEach("-test", ["-e", "-d", "-f", "-s", "-z"], test),
  onEach("-mkdir", ["-p"], makeFolder),
  onEach("-touchz", [], touch),
  onEach("-rm", ["-r", "-R", "-f", "-skipTrash"], remove),
  copying("-put", "local", "fileSystem"),
  copying("-get", "fileSystem", "local"),
  { ...copying("-cp", "fileSystem", "fileSystem"), minPaths: 2 },
  {
    name: "-getmerge",
    options: [],
    paths: "SOURCE... TARGET",
    minPaths: 2,
    steps: (paths, call) => [() => merge(paths.slice(0, -1), paths.at(-1) ?? "", call)],
  },
];

async function list(given: string, call: Call): Promise<void> {
  const { options, fileSystem, user } = call;
  const show = ({ kind, sizeBytes, modifiedAtMs = 0, path }: Entry): void => {
    const [mode, size] = kind === "folder" ? ["drwxr-xr-x   -", 0] : ["-rw-r--r--   1", sizeBytes];
    const local = new Date(modifiedAtMs - 60_000 * new Date(modifiedAtMs).getTimezoneOffset());
    const time = local.toISOString().slice(0, 16).replace("T", " ");
    const details = options.has("-C")
      ? ""
      : `${mode} ${user} supergroup ${String(size).padStart(10)} ${time} `;
    console.log(details + fileSystem.shown(path, given, process.cwd()));
  };
  for (const entry of await matching(fileSystem, given)) {
    if (entry.kind !== "folder" || options.has("-d")) show(entry);
    else for await (const child of listed(entry, options)) show(child);
  }
}

async function* listed(folder: Entry, options: ReadonlySet<string>): AsyncGenerator<Entry> {
  if (options.has("-R")) return yield* below(folder);
  const children = await childrenOf(folder);
  if (children.length > 0 && !options.has("-C")) console.log(`Found ${children.length} items`);
  yield* children;
}

async function measure(given: string, { options, fileSystem }: Call): Promise<void> {
  for (const match of await matching(fileSystem, given)) {
    for (const entry of match.kind === "folder" && !options.has("-s") ? await childrenOf(match) : [match]) {
      const sizeBytes = await sizeOf(entry);
      console.log(`${sizeBytes}  ${sizeBytes}  ${fileSystem.shown(entry.path, given, process.cwd())}`);
    }
  }
}

async function sizeOf(entry: Entry): Promise<number> {
  if (entry.kind !== "folder") return entry.sizeBytes;
  let sizeBytes = 0;
  for (const child of await childrenOf(entry)) sizeBytes += await sizeOf(child);
  return sizeBytes;
}

async function print(given: string, { fileSystem }: Call): Promise<void> {
  for await (const bytes of contentOf(...(await matching(fileSystem, given)))) {
    if (!process.stdout.write(bytes)) await once(process.stdout, "drain");
  }
}

async function test(given: string, { options, fileSystem }: Call): Promise<boolean> {
  const entries = await matching(fileSystem, given, true);
  const holds = ({ kind, sizeBytes }: Entry): boolean => {
    const facts = {
      "-d": kind === "folder",
      "-f": kind === "file",
      "-s": sizeBytes > 0,
      "-z": sizeBytes === 0,
    };
    return Object.entries(facts).every(([option, isTrue]) => isTrue || !options.has(option));
  };
  return entries.length > 0 && entries.every(holds);
}

async function makeFolder(given: string, { options, fileSystem }: Call): Promise<void> {
  const path = pathIn(fileSystem, given);
  const entry = await stat(path);
  if (entry && !options.has("-p")) throw problem(given, "File exists");
  if (entry && entry.kind !== "folder") throw problem(given, "Is not a directory");
  await storageFor(path).makeFolder(path);
}

async function touch(given: string, { fileSystem }: Call): Promise<void> {
  const path = pathIn(fileSystem, given);
  const entry = await stat(path);
  if (entry?.kind === "folder") throw problem(given, "Is a directory");
  if (entry && entry.sizeBytes > 0) throw problem(given, "Not a zero-length file");
  await writeFile(path, []);
}

async function remove(given: string, { options, fileSystem }: Call): Promise<void> {
  for (const { kind, path } of await matching(fileSystem, given, options.has("-f"))) {
    const shown = fileSystem.shown(path, given, process.cwd());
    if (kind === "folder" && !options.has("-r") && !options.has("-R")) throw problem(shown, "Is a directory");
    const isRoot = joinPath(path) === joinPath(pathIn(fileSystem, "/")) || /^(\w+:\/\/[^/]*)?\/*$/.test(path);
    if (isRoot) throw problem(shown, "The root cannot be removed");
    await storageFor(path).remove(path);
    console.log(`Deleted ${shown}`);
  }
}

async function copy(
  sources: string[],
  from: FileSystem,
  target: string,
  to: FileSystem,
  mayReplace: boolean,
): Promise<void> {
  const path = pathIn(to, target);
  if (sources.join() === "-") return writeFile(await vacant(path, mayReplace), process.stdin);
  const entries = (await Promise.all(sources.map((given) => matching(from, given)))).flat();
  const existing = await stat(path);
  const isFolder = existing ? existing.kind === "folder" : target === "." || target.endsWith("/");
  if (entries.length > 1 && !isFolder)
    throw existing ? problem(target, "Is not a directory") : missing(target);
  for (const entry of entries) {
    const copyPath = isFolder ? joinPath(path, posix.basename(entry.path)) : path;
    if (`${copyPath}/`.startsWith(`${joinPath(entry.path)}/`))
      throw problem(target, "Is, or is inside, the source");
    await copyEntry(entry, copyPath, mayReplace);
  }
}

async function copyEntry(entry: Entry, path: string, mayReplace: boolean): Promise<void> {
  if (entry.kind !== "folder") return writeFile(await vacant(path, mayReplace), contentOf(entry));
  await storageFor(path).makeFolder(path);
  for (const child of await childrenOf(entry)) await copyEntry(child, joinPath(path, child.name), mayReplace);
}

async function vacant(path: string, mayReplace: boolean): Promise<string> {
  const entry = await stat(path);
  if (entry?.kind === "folder") throw problem(path, "Is a directory");
  if (entry && (!mayReplace || entry.kind === "other")) throw problem(path, "File exists");
  return path;
}

/** Without hidden files: Hadoop's `_SUCCESS` is empty, and ours is not. */
async function merge(sources: string[], target: string, { fileSystem, local }: Call): Promise<void> {
  const files: Entry[] = [];
  for (const given of sources) {
    for (const entry of await matching(fileSystem, given)) {
      if (entry.kind !== "folder") files.push(entry);
      else
        files.push(
          ...(await childrenOf(entry)).filter(({ kind, name }) => kind === "file" && !isHidden(name)),
        );
    }
  }
  await writeFile(await vacant(pathIn(local, target), true), contentOf(...files));
}
