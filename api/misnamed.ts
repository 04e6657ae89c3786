/** Names that are nearly those of a module's exports. Nothing would call them, and the job would succeed without. */
import { distance } from "fastest-levenshtein";
import { MODULE_EXPORTS } from "./names.ts";

type Export = (typeof MODULE_EXPORTS)[number];

/** What Hadoop, mrjob and test frameworks call them, in lower case and without underscores. */
const OTHER_NAMES: Record<Export, readonly string[]> = {
  map: ["mapper", "flatmap"],
  mapBatch: ["mapbatches", "batchmap", "mappartitions"],
  combine: ["combiner"],
  partition: ["partitioner", "getpartition"],
  reduce: ["reducer"],
  setup: ["configure", "mapperinit", "reducerinit"],
  cleanup: ["teardown", "mapperfinal", "reducerfinal"],
  inputFormat: [],
  outputFormat: [],
};

/** The export that a name was probably meant to be, unless it is one. */
export function meantBy(name: string): Export | undefined {
  if (MODULE_EXPORTS.some((known) => known === name)) return undefined;
  const word = name
    .toLowerCase()
    .replaceAll("_", "")
    .replace(/(fn|func|function)$/, "");
  return MODULE_EXPORTS.find(
    (known) => OTHER_NAMES[known].includes(word) || isSlip(word, known.toLowerCase()),
  );
}

function isSlip(word: string, known: string): boolean {
  if (word === known) return true;
  // Words such as `max`, `deduce` and `partitions` are names in their own right.
  if (known === "map" || word[0] !== known[0] || word.startsWith(known)) return false;
  const hasSameLetters = [...word].sort().join("") === [...known].sort().join("");
  return distance(word, known) <= (hasSameLetters ? 2 : 1);
}
