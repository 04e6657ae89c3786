/** The kernels, in AssemblyScript. They allocate nothing: each works on addresses that its caller gives it. */
export { commonLength, copy, hadoopHash } from "./bytes";
export { finishChecksum, startChecksum, updateChecksum } from "./checksum";
export { findEntries, startTable } from "./combine-table";
export { endsInQuotes, splitCsv } from "./csv";
export { dictionaryEnd, enterValues, findBounds, startDictionary } from "./dictionary";
export { scanJson } from "./json";
export { escapeJson, unescapeJson } from "./json-text";
export { merge, setCursor, setOutsideCursor, startMerge } from "./merge";
export { wholeRecordsEnd } from "./records";
export { gather, indexByPartition, sort } from "./sort";
export { listLineEnds } from "./text";
