import type { Arguments } from "./arguments.ts";
import type { FileSystem } from "./file-system.ts";
import type { Properties } from "./properties.ts";

/** What each part of the translation reads. */
export interface Request {
  args: Arguments;
  properties: Properties;
  fileSystem: FileSystem;
  workingFolder: string;
  warn(message: string): void;
}
