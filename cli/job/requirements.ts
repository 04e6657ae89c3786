/** Reads a requirements file as pip does, into lines that need no other requirements file. */
import { readFile, realpath } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { JobError, messageOf } from "../../api/job-error.ts";

const COMMENT = /(?:^|\s)#.*$/;
const NESTED = /^(?:-r\s*|--requirement[=\s]\s*)(["']?)(.+)\1$/;
const URL_START = /^\w+:\/\//;

/** `outer` are the files whose `-r` led here. */
export async function readRequirements(path: string, outer: readonly string[] = []): Promise<string[]> {
  const { file, text } = await readText(path);
  if (outer.includes(file))
    throw new JobError("InvalidSpec", `The requirements file ${path} includes itself. Remove that -r line.`);
  const lines: string[] = [];
  for (const line of logicalLinesOf(text)) {
    const nested = NESTED.exec(line)?.[2];
    if (nested === undefined || URL_START.test(nested)) lines.push(line);
    else lines.push(...(await readRequirements(resolve(dirname(path), nested), [...outer, file])));
  }
  return lines;
}

/** A line that is only a comment is never continued, even if it ends in a backslash. */
function logicalLinesOf(text: string): string[] {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/^[ \t]*#.*$/gm, "")
    .replace(/\\(?:\n|$)/g, "")
    .split("\n")
    .map((line) => line.replace(COMMENT, "").trim())
    .filter((line) => line !== "");
}

async function readText(path: string): Promise<{ file: string; text: string }> {
  try {
    const bytes = await readFile(path);
    const text = new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
    return { file: await realpath(path), text };
  } catch (error) {
    const advice = "Check the path, and that the file is UTF-8 or UTF-16.";
    throw new JobError(
      "InvalidSpec",
      `The requirements file ${path} cannot be read: ${messageOf(error)}. ${advice}`,
    );
  }
}

/** PowerShell saves what `pip freeze` prints as UTF-16, with a byte order mark. */
function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  if (first === 0xfe && second === 0xff) return "utf-16be";
  return "utf-8";
}
