/** Up to this length, making a string from its characters is quicker than a call into native code. */
const SHORT_TEXT_BYTES = 32;

/** Gives undefined unless the bytes are ASCII. */
type AsciiReader = (bytes: Uint8Array, start: number) => string | undefined;

/** By length. */
const asciiReaders: (AsciiReader | undefined)[] = new Array(SHORT_TEXT_BYTES + 1).fill(undefined);

/** As `toString` decodes UTF-8. The string is a copy, so a module that keeps it keeps nothing else. */
export function decodeText(bytes: Buffer, start: number, end: number): string {
  return decodeShortAscii(bytes, start, end) ?? bytes.toString(undefined, start, end);
}

/** Undefined for any other text. */
export function decodeShortAscii(bytes: Uint8Array, start: number, end: number): string | undefined {
  const length = end - start;
  return length <= SHORT_TEXT_BYTES ? (asciiReaders[length] ?? compile(length))(bytes, start) : undefined;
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
