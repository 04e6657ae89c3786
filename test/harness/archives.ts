/** Archives with whatever members a test wants, including those that no tool would pack. */
import { buffer } from "node:stream/consumers";
import { crc32, deflateRawSync, gzipSync } from "node:zlib";
import tar from "tar-stream";

export async function tarOf(members) {
  const pack = tar.pack();
  for (const { content = "", ...header } of members) pack.entry(header, content);
  pack.finalize();
  return buffer(pack);
}

export async function tgzOf(members) {
  return gzipSync(await tarOf(members));
}

const u16 = (value) => Buffer.from(Uint16Array.of(value).buffer);
const u32 = (value) => Buffer.from(Uint32Array.of(value).buffer);

/** A member with a `mode`, which includes its type, was packed on Unix. */
export function zipOf(members) {
  const [bodies, index] = [[], []];
  for (const { name, content = "", mode, sum = crc32(content) } of members) {
    const packed = deflateRawSync(content);
    const sizes = [sum, packed.length, Buffer.byteLength(content)].map(u32);
    const common = [...[20, 0, 8, 0, 33].map(u16), ...sizes, u16(Buffer.byteLength(name)), u16(0)];
    const place = [u16(0), u32(0), u32((mode ?? 0) << 16), u32(Buffer.concat(bodies).length)];
    index.push(u32(0x02014b50), u16(mode ? 0x314 : 0x14), ...common, ...place, Buffer.from(name));
    bodies.push(u32(0x04034b50), ...common, Buffer.from(name), packed);
  }
  const [body, directory] = [Buffer.concat(bodies), Buffer.concat(index)];
  const counts = [0, 0, members.length, members.length].map(u16);
  const end = [u32(0x06054b50), ...counts, u32(directory.length), u32(body.length), u16(0)];
  return Buffer.concat([body, directory, ...end]);
}
