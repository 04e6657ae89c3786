/** Reads zips and tars as one kind of list. Nothing here trusts a member's name, or writes. */
import { closeSync, constants, createReadStream, openSync, readSync } from "node:fs";
import { pipeline, type Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { crc32, createGunzip } from "node:zlib";
import tar from "tar-stream";
import yauzl from "yauzl";
import { LIMITS } from "../../api/limits.ts";

export type Member = { name: string } & (
  | { kind: "file"; mode: number; modified: Date | undefined; content: AsyncIterable<Buffer> }
  | { kind: "folder"; mode: number }
  | { kind: "symlink" | "hardlink"; target: string }
);

/** For a zip that was made where files have no modes, so that its scripts run. */
const DEFAULT_MODE = 0o755;
const UNIX_HOSTS = [3, 19];
const TAR_BLOCK_BYTES = 512;
const OLD_TARS_TOO: object = { allowUnknownFormat: true };

/** The content decides, since a name may say nothing. Only a zip may have a script in front. */
export function membersOf(path: string, name: string): AsyncIterable<Member> {
  const head = Buffer.alloc(TAR_BLOCK_BYTES);
  const fd = openSync(path, "r");
  const count = readSync(fd, head);
  closeSync(fd);
  const start = head.toString("latin1");
  if (start.startsWith("\x1f\x8b")) return tarMembers(path, true);
  if (start.startsWith("ustar", 257)) return tarMembers(path, false);
  if (start.startsWith("PK") || /\.(zip|jar)$/i.test(name)) return zipMembers(path);
  if (count < TAR_BLOCK_BYTES) throw new Error(`it has only ${count} bytes`);
  return tarMembers(path, false);
}

async function* tarMembers(path: string, isGzipped: boolean): AsyncGenerator<Member> {
  const entries = tar.extract(OLD_TARS_TOO);
  // An error destroys every stream, and so comes out of the loop.
  pipeline([createReadStream(path), ...(isGzipped ? [createGunzip()] : []), entries], () => {});
  for await (const entry of entries) {
    const { name, type, mode = DEFAULT_MODE, mtime, linkname } = entry.header;
    if (type === "file" || type === "contiguous-file") {
      yield { name, kind: "file", mode, modified: mtime, content: entry as AsyncIterable<Buffer> };
      continue;
    }
    entry.resume();
    if (type === "directory") yield { name, kind: "folder", mode };
    else if (type === "symlink") yield { name, kind: "symlink", target: linkname ?? "" };
    else if (type === "link") yield { name, kind: "hardlink", target: linkname ?? "" };
    else throw new Error(`${name} is a device, a pipe or a sparse file`);
  }
}

async function* zipMembers(path: string): AsyncGenerator<Member> {
  const zip = await yauzl.openPromise(path, { decodeStrings: false });
  for await (const entry of zip.eachEntry()) {
    const isUnix = UNIX_HOSTS.includes(entry.versionMadeBy >> 8);
    const name = zipName(entry, isUnix);
    const attributes = isUnix ? entry.externalFileAttributes >>> 16 : 0;
    const mode = attributes & 0o777 || DEFAULT_MODE;
    if (name.endsWith("/")) {
      yield { name, kind: "folder", mode };
      continue;
    }
    if (entry.isEncrypted()) throw new Error(`${name} is encrypted`);
    const content = checked(await zip.openReadStreamPromise(entry), entry.crc32, name);
    const isLink = (attributes & constants.S_IFMT) === constants.S_IFLNK;
    if (!isLink) yield { name, kind: "file", mode, modified: entry.getLastModDate(), content };
    else if (entry.uncompressedSize > LIMITS.pathChars) throw new Error(`the link ${name} is too long`);
    else yield { name, kind: "symlink", target: await text(content) };
  }
}

/** On Unix, `zip` stores names as UTF-8 without saying so. */
function zipName(entry: yauzl.Entry, isUnix: boolean): string {
  const utf8Flag = 0x800;
  const flags = entry.generalPurposeBitFlag | (isUnix ? utf8Flag : 0);
  return yauzl.getFileNameLowLevel(flags, entry.fileNameRaw, entry.extraFields, false);
}

/** The library leaves checksums to its caller. */
async function* checked(content: Readable, expected: number, name: string): AsyncGenerator<Buffer> {
  let sum = 0;
  for await (const chunk of content) {
    sum = crc32(chunk, sum);
    yield chunk;
  }
  if (sum !== expected) throw new Error(`${name} has a wrong checksum`);
}
