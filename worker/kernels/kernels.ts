/** The kernels as JavaScript sees them. Each is described where it is written, in `assembly/`. */
import { present } from "../../platform/assert.ts";
import { BINARY } from "./binary.ts";
import { MEMORY } from "./memory.ts";

type Address = number;
type Flag = 0 | 1;

interface Kernels {
  copy(to: Address, from: Address, length: number): void;
  commonLength(a: Address, b: Address, limit: number): number;
  hadoopHash(start: Address, end: Address, seed: number): number;

  listLineEnds(
    start: Address,
    end: Address,
    origin: Address,
    list: Address,
    listEnd: Address,
    outcome: Address,
  ): Address;
  splitCsv(
    start: Address,
    end: Address,
    delimiter: number,
    quote: number,
    cells: Address,
    most: number,
  ): number;
  endsInQuotes(start: Address, end: Address, delimiter: number, quote: number, startsOpen: number): Flag;
  scanJson(start: Address, end: Address, wanted: Address, tape: Address, forCopy: number): Flag;
  escapeJson(start: Address, end: Address, out: Address): Address;
  unescapeJson(start: Address, end: Address, out: Address): Address;

  startDictionary(start: Address, end: Address): void;
  enterValues(start: Address, end: Address, width: number, places: Address): number;
  dictionaryEnd(): Address;
  findBounds(start: Address, end: Address, bounds: Address): void;

  startChecksum(state: Address): void;
  updateChecksum(state: Address, start: Address, end: Address): void;
  finishChecksum(state: Address): number;

  startTable(start: Address, sizeBytes: number, width: number): Address;
  findEntries(staged: number, values: Address, found: Address): Address;

  wholeRecordsEnd(start: Address, limit: Address): Address;
  indexByPartition(
    records: Address,
    count: number,
    listEnd: Address,
    index: Address,
    ends: Address,
    partitions: number,
  ): void;
  sort(low: Address, high: Address, spare: Address): void;
  gather(low: Address, high: Address, out: Address, outEnd: Address, outcome: Address): Address;

  startMerge(state: Address, cursors: number): void;
  setCursor(cursor: number, start: Address, end: Address): void;
  setOutsideCursor(cursor: number, keyHead: Address, keyLength: number): void;
  merge(out: Address, outEnd: Address, outcome: Address): number;
}

/** What the merge kernel calls back. */
export interface MergeHost {
  refill(cursor: number): void;
  compareOutside(aCursor: number, aRecord: Address, bCursor: number, bRecord: Address): number;
}

/** The host of the merge that is under way. */
export const merging: { host: MergeHost | undefined } = { host: undefined };

const host: MergeHost = {
  refill: (cursor) => present(merging.host, "a merge").refill(cursor),
  compareOutside: (...records) => present(merging.host, "a merge").compareOutside(...records),
};

const compiled = new WebAssembly.Module(Buffer.from(BINARY, "base64"));
const instance = new WebAssembly.Instance(compiled, { env: { memory: MEMORY }, host: { ...host } });

export const kernels = instance.exports as unknown as Kernels;
