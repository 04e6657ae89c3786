/** How to start another Node, when this one may have been started through the loader that its pod brought. */
import { join } from "node:path";
import { nodeCommand, RUNTIME_FILES, runtimeFolderOf } from "../../platform/portable-node.ts";

const folder = runtimeFolderOf(process.execPath);

/** The options of `fork`. They need no shell, which an image may lack. */
export function forkOptions(nodeFlags: readonly string[]): { execPath: string; execArgv: string[] } {
  const [execPath, ...first] = folder === undefined ? [process.execPath] : nodeCommand(folder);
  return { execPath, execArgv: [...first, ...nodeFlags] };
}

/** Modules and their libraries take `process.execPath` for Node. */
export function mendExecPath(): void {
  if (folder !== undefined) process.execPath = join(folder, RUNTIME_FILES.launcher);
}
