/** Seeded files of text, CSV and JSON Lines, with only such options as the release had, and damage for them. */
import { KIB } from "../../api/limits.ts";
import { EDGE_CHARACTERS, INVALID_UTF8 } from "./kernels.ts";
import type { Random } from "./random.ts";

const LINE_ENDS = ["\n", "\n", "\r\n", "\r"];
const BYTE_ORDER_MARK = "\ufeff";
/** Among them are spaces that are not ASCII, and the character that stands for invalid bytes. */
const WORDS = [
  "a",
  "7",
  " ",
  "é",
  "日本",
  "😀",
  "\u00a0",
  "\u2028",
  "\ufffd",
  BYTE_ORDER_MARK,
  ...EDGE_CHARACTERS,
];
/** They are few, since a process takes objects from the kernel's tape only until it has seen some thousand lists of names. */
const NAMES = ["id", "a name of 17 byte", "größe", "__proto__", "2021"];

function several<Item>(random: Random, most: number, make: () => Item): Item[] {
  return Array.from({ length: random.between(0, most) }, make);
}

/** Now and then it is longer than the kernels take at once. */
function phrase(random: Random, marks: readonly string[]): string {
  const piece = () => {
    if (random.chance(0.0003)) return "x".repeat(random.pick([32, 64]) * KIB - random.between(0, 60));
    if (random.chance(0.3)) return "x".repeat(random.between(1, 34));
    return random.pick(random.chance(0.5) ? marks : WORDS);
  };
  return several(random, 4, piece).join("");
}

function fileOf(random: Random, lines: readonly string[], ends = LINE_ENDS): Buffer {
  const usualEnd = random.pick(ends);
  const parts = lines.flatMap((line) => [line, random.chance(0.9) ? usualEnd : random.pick(ends)]);
  if (random.chance(0.3)) parts.pop();
  if (random.chance(0.1)) parts.unshift(BYTE_ORDER_MARK);
  return Buffer.from(parts.join(""));
}

export function textFile(random: Random) {
  const options = random.pick([
    {},
    {},
    { encoding: "utf-8" },
    { encoding: "utf-8" },
    { recordDelimiter: "#;" },
  ]);
  const lines = several(random, 20, () => phrase(random, ["\t", "#", ";", "\0", "\v", "\n"]));
  const ends = options.recordDelimiter ? [options.recordDelimiter] : LINE_ENDS;
  return { bytes: fileOf(random, lines, ends), input: { format: "text", ...options } };
}

export function csvFile(random: Random) {
  const encoding = random.chance(0.1) ? "windows-1252" : undefined;
  // The file is written as UTF-8, so under another encoding only ASCII can be a delimiter or a space.
  const delimiter = random.pick([",", ",", ";", "\t", encoding ? "|" : "§"]);
  const space = encoding ? "\t" : "\u00a0";
  const columns = NAMES.slice(random.between(0, NAMES.length - 1));
  const options = random.pick([{}, {}, { header: false }, { columns }, { skipRows: 1 }]);
  const cell = () => {
    const text = phrase(random, [delimiter, '"', "\\", "'", "#", " ", random.pick(LINE_ENDS)]);
    const needsQuotes = /^\ufeff?"|[\r\n]/.test(text) || text.includes(delimiter);
    return needsQuotes || random.chance(0.2) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const row = () => {
    if (random.chance(0.05)) return random.pick(["", " ", space, delimiter.repeat(columns.length - 1)]);
    return columns.map(cell).join(delimiter) + (random.chance(0.05) ? delimiter : "");
  };
  const title = options.skipRows ? ["A title"] : [];
  const header = options.columns ? [] : [columns.join(delimiter)];
  const bytes = fileOf(random, [...title, ...header, ...several(random, 12, row)]);
  return { bytes, input: { format: "csv", csv: { delimiter, ...options }, encoding } };
}

const ESCAPES = ['\\"', "\\\\", "\\/", "\\n", "\\t", "\\u00e9", "\\ud83d\\ude00", "\\uD800", "\\u0000"];
const EDGE_NUMBERS = [
  "-0",
  "-0.0",
  "9007199254740991",
  "9007199254740992",
  "-9007199254740993.00",
  "1e400",
  "5e-324",
];

function jsonNumber(random: Random): string {
  if (random.chance(0.15)) return random.pick(EDGE_NUMBERS);
  const digits = () => several(random, random.pick([3, 10, 22]), () => random.between(0, 9)).join("") || "0";
  const sign = random.pick(["", "", "-"]);
  const fraction = random.pick(["", "", ".0", `.${digits()}`]);
  const exponent = random.chance(0.1) ? random.pick(["e3", "E+20", "e-7"]) : "";
  return `${sign}${BigInt(digits())}${fraction}${exponent}`;
}

function jsonObject(random: Random, depth: number): string {
  const names = NAMES.filter(() => random.chance(0.5));
  // A name may come twice, and the second time it may be spelled with an escape.
  if (random.chance(0.1)) names.push(random.pick(["id", "id", "id", "\\u0069d"]));
  return `{${names.map((name) => `"${name}":${jsonValue(random, depth - 1)}`)}}`;
}

function jsonValue(random: Random, depth: number): string {
  const scalars = [
    () => jsonNumber(random),
    () => `"${phrase(random, [...ESCAPES, "12345678901234567890", "}", ",", ":"])}"`,
    () => random.pick(["null", "true", "false"]),
  ];
  const containers = [
    () => jsonObject(random, depth),
    () => `[${several(random, 3, () => jsonValue(random, depth - 1))}]`,
  ];
  const space = () => (random.chance(0.1) ? random.pick([" ", "\t"]) : "");
  return space() + random.pick(depth > 0 ? [...scalars, ...containers] : scalars)() + space();
}

export function jsonLinesFile(random: Random) {
  const line = () => {
    if (random.chance(0.05)) return random.pick(["", " \t"]);
    if (!random.chance(0.01)) return random.chance(0.8) ? jsonObject(random, 3) : jsonValue(random, 2);
    const depth = random.between(60, 70);
    return `${"[".repeat(depth)}${jsonNumber(random)}${"]".repeat(depth)}`;
  };
  return { bytes: fileOf(random, several(random, 10, line)), input: { format: "jsonl" } };
}

/** Some of the fields that the files have, as a module's `map` might use them. */
export function usedFields(random: Random, depth = 2) {
  const names = [...NAMES, "absent"].filter(() => random.chance(0.5));
  const inner = () => (depth > 0 && random.chance(0.5) ? usedFields(random, depth - 1) : undefined);
  return new Map(names.map((name) => [name, inner()]));
}

const STRAYS = [...'""",,;\t\r\n\\{}[]:.-e0 \0', '""', "\r\n", BYTE_ORDER_MARK];

/** Makes a few changes: bytes are added, replaced, flipped, lost or doubled, or the file is cut short. */
export function damage(random: Random, whole: Buffer): Buffer {
  let bytes = whole;
  for (let left = random.between(1, 4); left > 0; left--) {
    const at = random.between(0, bytes.length);
    const stray = Buffer.from(random.pick(random.chance(0.75) ? STRAYS : INVALID_UTF8));
    const flipped = Buffer.of(bytes[at] ^ (1 << random.between(0, 7)));
    const rest = random.pick([
      [stray, bytes.subarray(at)],
      [stray, bytes.subarray(at + 1)],
      [flipped, bytes.subarray(at + 1)],
      [bytes.subarray(at + random.between(1, 8))],
      [bytes.subarray(Math.max(at - random.between(1, 20), 0))],
      [],
    ]);
    bytes = Buffer.concat([bytes.subarray(0, at), ...rest]);
  }
  return bytes;
}
