/** The options of Hadoop's key-field partitioner and comparator, which look like those of `sort`. */

/** Fields and characters count from 1. An end of 0 is the end of the key, or of the field. */
export interface KeyField {
  startField: number;
  startChar: number;
  endField: number;
  endChar: number;
  isNumeric: boolean;
  isReversed: boolean;
}

const RANGE = /^(\d+)(?:\.(\d+))?([nr]*)(?:,(\d+)(?:\.(\d+))?([nr]*))?$/;
const WHOLE_KEY = "1";

/** Throws on an option that Hadoop would pass over in silence, since the order would not be the one that was meant. */
export function parseKeyFields(options: string): KeyField[] {
  const tokens = options.replace(/-k\s+/g, "-k").match(/\S+/g) ?? [];
  const ranges = tokens.filter((token) => token.startsWith("-k")).map((token) => token.slice(2));
  const flags = tokens.filter((token) => !token.startsWith("-k"));
  const unknown = flags.find((flag) => !["-n", "-r", "-nr"].includes(flag));
  if (unknown) throw new Error(`${unknown} is not a key-field option. Use -n, -r, -nr and -k.`);
  return (ranges.length === 0 && flags.length > 0 ? [WHOLE_KEY] : ranges).map((range) =>
    parseRange(range, flags.join("")),
  );
}

function parseRange(range: string, globalFlags: string): KeyField {
  const [, startField, startChar = 1, startFlags = "", endField = 0, endChar = 0, endFlags = ""] =
    RANGE.exec(range) ?? [];
  if (!(Number(startField) > 0 && Number(startChar) > 0)) {
    throw new Error(
      `-k${range} is not a range of key fields. Write it as -k2,2nr or -k1.3,1.5, counting from 1.`,
    );
  }
  const flags = startFlags + endFlags || globalFlags;
  return {
    startField: Number(startField),
    startChar: Number(startChar),
    endField: Number(endField),
    endChar: Number(endChar),
    isNumeric: flags.includes("n"),
    isReversed: flags.includes("r"),
  };
}
