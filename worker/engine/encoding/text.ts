/** Up to this length, making a string from its characters is quicker than a call into native code. */
const SHORT_TEXT_BYTES = 32;

/** Gives undefined unless the bytes are ASCII. */
type AsciiReader = (bytes: Uint8Array, start: number) => string | undefined;

/** By length. */
const asciiReaders: (AsciiReader | undefined)[] = new Array(SHORT_TEXT_BYTES + 1).fill(undefined);

/** As `toString` decodes UTF-8. The string is a copy, so a module that keeps it keeps nothing else. */
export function decodeText(bytes: Buffer, start: number, end: number): string {
  const length = end - start;
  const ascii =
    length <= SHORT_TEXT_BYTES ? (asciiReaders[length] ?? compile(length))(bytes, start) : undefined;
  return ascii ?? bytes.toString(undefined, start, end);
}

/** V8 builds a string in place only if it sees how many arguments `fromCharCode` gets, so each length has its own function. */
function compile(length: number): AsciiReader {
  const codes = Array.from({ length }, (_, i) => `code${i}`);
  const loads = codes.map((code, i) => `const ${code} = bytes[start + ${i}];`);
  const result = `(${[0, ...codes].join(" | ")}) < 0x80 ? String.fromCharCode(${codes}) : undefined`;
  const reader = new Function("bytes", "start", `${loads.join(" ")} return ${result};`) as AsciiReader;
  asciiReaders[length] = reader;
  return reader;
}
