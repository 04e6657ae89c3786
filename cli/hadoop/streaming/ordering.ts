/** The partitioner and the comparator. */
import { messageOf } from "../../../api/job-error.ts";
import { parseKeyFields } from "../../../api/key-fields.ts";
import type { StreamingSpec } from "../../../api/spec/streaming.ts";
import { refusal } from "./arguments.ts";
import { builtIn } from "./classes.ts";
import type { Request } from "./request.ts";

const SORT_CLASS = "mapreduce.job.output.key.comparator.class";
const GROUP_CLASS = "mapreduce.job.output.group.comparator.class";
const SORT_OPTIONS = "mapreduce.partition.keycomparator.options";
const PARTITION_OPTIONS = "mapreduce.partition.keypartitioner.options";
const PARTITION_FIELDS = "num.key.fields.for.partition";

export function orderingOf(
  request: Request,
): Pick<StreamingSpec, "partitionBy" | "sortBy" | "keyFieldSeparator"> {
  return {
    partitionBy: partitionBy(request),
    sortBy: sortBy(request),
    keyFieldSeparator: request.properties.text("mapreduce.map.output.key.field.separator"),
  };
}

function partitionBy(request: Request): string | undefined {
  const { args, properties, warn } = request;
  const name = args.first("partitioner") ?? properties.word("mapred.partitioner.class") ?? "HashPartitioner";
  if (!builtIn("-partitioner", name, { HashPartitioner: false, KeyFieldBasedPartitioner: true })) {
    const idle = [PARTITION_OPTIONS, PARTITION_FIELDS].find((property) => properties.word(property));
    if (idle) warn(`As in Hadoop, ${idle} does nothing without -partitioner KeyFieldBasedPartitioner.`);
    return undefined;
  }
  const fields = properties.integer(PARTITION_FIELDS);
  if (fields === undefined) return keyFieldOptions(PARTITION_OPTIONS, request);
  return fields > 0 ? `-k1,${fields}` : "";
}

function sortBy(request: Request): string | undefined {
  const { properties, warn } = request;
  const comparesFields = (property: string): boolean | undefined => {
    const name = properties.word(property);
    const known = { KeyFieldBasedComparator: true, Text$Comparator: false };
    return name === undefined ? undefined : builtIn(property, name, known);
  };
  const sortsByFields = comparesFields(SORT_CLASS) ?? false;
  const groupsByFields = comparesFields(GROUP_CLASS) ?? sortsByFields;
  if (groupsByFields !== sortsByFields) {
    const name = properties.word(GROUP_CLASS);
    throw refusal(`${GROUP_CLASS}: ${name} is not supported, since keys are grouped as they are sorted.`);
  }
  if (sortsByFields) return keyFieldOptions(SORT_OPTIONS, request) || undefined;
  if (properties.word(SORT_OPTIONS)) {
    warn(`As in Hadoop, ${SORT_OPTIONS} does nothing unless ${SORT_CLASS} is KeyFieldBasedComparator.`);
  }
  return undefined;
}

/** Without the tokens that Hadoop passes over, so that the result stays Hadoop's. */
function keyFieldOptions(property: string, { properties, warn }: Request): string {
  const tokens = properties.text(property)?.match(/-k\s+\S+|\S+/g) ?? [];
  const isKnown = (token: string): boolean => /^-(n$|r$|nr$|k.)/s.test(token);
  for (const token of tokens.filter((token) => !isKnown(token))) {
    warn(`${property}: ${token} is ignored, as in Hadoop. The options are -n, -r, -nr and -k.`);
  }
  const options = tokens.filter(isKnown).join(" ");
  try {
    parseKeyFields(options);
  } catch (error) {
    throw refusal(`${property}: ${messageOf(error)}`);
  }
  return options;
}
