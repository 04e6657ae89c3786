/**
 * Unpacks an archive into a new folder, and nowhere else. Symbolic links are made last, when every folder
 * exists, so nothing is ever written through one. They may then point anywhere, as a virtualenv's do.
 */
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, JobError, messageOf } from "../../api/job-error.ts";
import { type Member, membersOf } from "./archives.ts";

/** The worker's own trouble, which another attempt may not have. */
const NOT_THE_ARCHIVE = ["ENOSPC", "EDQUOT", "EFBIG", "EIO", "EMFILE", "ENFILE", "ENOMEM"];

export async function unpack(
  archive: { path: string; origin: string },
  folder: string,
  onProgress: () => void,
): Promise<void> {
  const links = new Map<string, string>();
  fs.mkdirSync(folder);
  try {
    for await (const member of membersOf(archive.path, archive.origin)) {
      await add(member, folder, links, onProgress);
      onProgress();
    }
    for (const [path, target] of links) {
      if (fs.lstatSync(path, { throwIfNoEntry: false }))
        throw new Error(`${path} is a link, and other members would be written through it`);
      fs.symlinkSync(target, path);
    }
  } catch (error) {
    if (NOT_THE_ARCHIVE.includes(codeOf(error) ?? "")) throw error;
    const cause = messageOf(error).replaceAll(`${folder}/`, "").replace(/\.$/, "");
    const advice = "Pack it again as a zip, jar, tar or gzipped tar of files, folders and links.";
    throw new JobError(
      "InvalidInput",
      `The archive ${archive.origin} is damaged or unsafe: ${cause}. ${advice}`,
    );
  }
}

async function add(
  member: Member,
  folder: string,
  links: Map<string, string>,
  onProgress: () => void,
): Promise<void> {
  const path = inside(folder, member.name);
  if (member.kind === "folder") {
    fs.mkdirSync(path, { recursive: true });
    // The worker must be able to fill it, and to remove it.
    return fs.chmodSync(path, (member.mode & 0o777) | 0o700);
  }
  const original = member.kind === "hardlink" ? inside(folder, member.target) : undefined;
  // This is how tar stores a file that it was given twice.
  if (original === path) return;
  fs.mkdirSync(dirname(path), { recursive: true });
  // Of two members with one name, the later holds.
  links.delete(path);
  if (fs.lstatSync(path, { throwIfNoEntry: false })?.isFile()) fs.unlinkSync(path);
  if (member.kind === "file") return writeMember(member, path, onProgress);
  const target = original === undefined ? member.target : links.get(original);
  if (target !== undefined) links.set(path, target);
  else if (original !== undefined) fs.linkSync(original, path);
}

async function writeMember(
  { content, mode, modified }: Member & { kind: "file" },
  path: string,
  onProgress: () => void,
): Promise<void> {
  const fd = fs.openSync(path, "wx");
  try {
    for await (const chunk of content) {
      fs.writeFileSync(fd, chunk);
      onProgress();
    }
    fs.fchmodSync(fd, (mode & 0o777) | 0o400);
    // Python compiles a source again if its time is not the one in its cache.
    if (modified && !Number.isNaN(modified.getTime())) fs.futimesSync(fd, modified, modified);
  } finally {
    fs.closeSync(fd);
  }
}

function inside(folder: string, name: string): string {
  if (name.startsWith("/") || name.split("/").includes(".."))
    throw new Error(`${name} would lie outside its folder`);
  return join(folder, name).replace(/\/$/, "");
}
