/** The copy of Node and of this product that a worker pod brings into a user's image. */
import { posix } from "node:path";

export const RUNTIME_MOUNT = "/var/run/mapreduce/runtime";
/** The name of the init container that makes the copy, and of its volume. */
export const RUNTIME_NAME = "mapreduce-runtime";

export const RUNTIME_FILES = {
  loader: "lib/mapreduce-loader",
  libraries: "lib",
  node: "bin/node",
  /** A shell script that starts Node, for whoever needs that to be one program. */
  launcher: "bin/launch-node",
  app: "app",
} as const;

/**
 * Node is started through its own dynamic loader, so the image needs no C library. The libraries' folder is
 * an argument and not a variable, so that users' commands do not inherit it.
 */
export function nodeCommand(folder: string): [string, ...string[]] {
  const { loader, libraries, node } = RUNTIME_FILES;
  return [
    posix.join(folder, loader),
    "--library-path",
    posix.join(folder, libraries),
    posix.join(folder, node),
  ];
}

/** The copy that a process runs from, if it does. Its `execPath` is then the loader. */
export function runtimeFolderOf(execPath: string): string | undefined {
  const ending = `/${RUNTIME_FILES.loader}`;
  return execPath.endsWith(ending) ? execPath.slice(0, -ending.length) : undefined;
}
