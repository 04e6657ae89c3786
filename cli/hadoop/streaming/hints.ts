/** Two common slips in a command, whose failures would not name their cause. */
import { existsSync } from "node:fs";
import { isAbsolute, normalize, resolve } from "node:path";
import type { Arguments } from "./arguments.ts";
import { splitCommand } from "./programs.ts";
import type { SideFile } from "./side-files.ts";

const SCRIPT = /\.(py|sh|bash|awk|sed|pl|rb|php|r|m?js)$/i;

export function commandHints(args: Arguments, files: readonly SideFile[], workingFolder: string): string[] {
  const isLeftBehind = (word: string, index: number): boolean => {
    if (isAbsolute(word) || !(SCRIPT.test(word) || word.startsWith("./"))) return false;
    const [path, [top]] = [resolve(workingFolder, word), normalize(word).split("/")];
    const isShipped = files.some((file) => file.name === top || (index === 0 && file.path === path));
    return !isShipped && existsSync(path);
  };
  return args.all("mapper", "combiner", "reducer").flatMap((command) => {
    const hints = splitCommand(command)
      .filter(isLeftBehind)
      .map(
        (word) => `Tasks have their own folder, without ${word}. Ship it with -file, and use its base name.`,
      );
    const hasPipe = command.replace(/"[^"]*"|'[^']*'/g, "_").includes(" | ");
    return hasPipe ? [...hints, `No shell reads "${command}". For a pipeline, write sh -c '...'.`] : hints;
  });
}
