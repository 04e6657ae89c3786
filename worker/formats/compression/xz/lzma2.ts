/** LZMA2 cuts LZMA into chunks that state their sizes, so each is at hand whole before it is decoded. */
import type { PackedInput } from "../packed-input.ts";
import { Dictionary } from "./dictionary.ts";
import { LzmaDecoder } from "./lzma.ts";

/** A chunk's first byte. From `packed` on, each range also does what those below it do. */
const CONTROL = {
  end: 0,
  storedAfterReset: 1,
  stored: 2,
  packed: 0x80,
  newState: 0xa0,
  newProperties: 0xc0,
  newDictionary: 0xe0,
};

interface Chunk {
  control: number;
  unpackedBytes: number;
  properties: number | undefined;
  bytes: Buffer;
}

export async function* unpackLzma2(input: PackedInput, dictionaryBytes: number): AsyncGenerator<Buffer> {
  const dictionary = new Dictionary(dictionaryBytes);
  let properties: number | undefined;
  let decoder: LzmaDecoder | undefined;
  for (let chunk = await readChunk(input); chunk; chunk = await readChunk(input)) {
    const { control, unpackedBytes, bytes } = chunk;
    if (control === CONTROL.storedAfterReset || control >= CONTROL.newDictionary) {
      dictionary.end = 0;
      properties = undefined;
      decoder = undefined;
    }
    properties = chunk.properties ?? properties;
    if (control >= CONTROL.newState && properties !== undefined) decoder = new LzmaDecoder(properties);
    dictionary.makeRoom(unpackedBytes);
    if (control < CONTROL.packed) dictionary.end += bytes.copy(dictionary.bytes, dictionary.end);
    else if (decoder) decoder.decode(bytes, dictionary, unpackedBytes);
    else throw new Error("a chunk lacks its properties");
    yield Buffer.from(dictionary.bytes.subarray(dictionary.end - unpackedBytes, dictionary.end));
  }
}

async function readChunk(input: PackedInput): Promise<Chunk | undefined> {
  const readByte = async (): Promise<number> => (await input.read(1)).readUInt8();
  const readSize = async (): Promise<number> => (await input.read(2)).readUInt16BE() + 1;
  const control = await readByte();
  if (control === CONTROL.end) return undefined;
  if (control <= CONTROL.stored) {
    const bytes = await input.read(await readSize());
    return { control, unpackedBytes: bytes.length, properties: undefined, bytes };
  }
  if (control < CONTROL.packed) throw new Error("a chunk's header is wrong");
  const unpackedBytes = ((control & 0x1f) << 16) + (await readSize());
  const packedBytes = await readSize();
  const properties = control >= CONTROL.newProperties ? await readByte() : undefined;
  return { control, unpackedBytes, properties, bytes: await input.read(packedBytes) };
}
