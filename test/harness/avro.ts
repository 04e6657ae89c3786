/** Avro container files from their parts, including those that no writer would make. */
const SYNC = Buffer.from("0123456789abcdef");

export function long(number) {
  const bytes = [];
  let zigzag = (BigInt(number) << 1n) ^ (BigInt(number) >> 63n);
  for (; zigzag >= 128n; zigzag >>= 7n) bytes.push(Number(zigzag & 127n) | 128);
  return Buffer.of(...bytes, Number(zigzag));
}

export const sized = (content) => Buffer.concat([long(Buffer.byteLength(content)), Buffer.from(content)]);

/** Each block is a list of encoded records. */
export function avroOf(schema, blocks, codec = "null") {
  const metadata = ["avro.schema", JSON.stringify(schema), "avro.codec", codec].map(sized);
  const stored = blocks.flatMap((records) => [long(records.length), sized(Buffer.concat(records)), SYNC]);
  return Buffer.concat([Buffer.from("Obj\x01"), long(2), ...metadata, long(0), SYNC, ...stored]);
}
