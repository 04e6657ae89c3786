/** The input and output formats, and how input is split. */
import { MIB } from "../../../api/limits.ts";
import type { InputSpec } from "../../../api/spec/input.ts";
import type { OutputSpec } from "../../../api/spec/output.ts";
import type { StreamingSpec } from "../../../api/spec/streaming.ts";
import { schemeOf } from "../../../storage/storage.ts";
import { refusal } from "./arguments.ts";
import { builtIn } from "./classes.ts";
import { splitPatterns } from "./globs.ts";
import type { Properties } from "./properties.ts";
import type { Request } from "./request.ts";
import { placeOf } from "./s3.ts";

const INPUT = "mapreduce.input.fileinputformat";
const COMPRESS = "mapreduce.output.fileoutputformat.compress";
const LOCAL_BLOCK_BYTES = 32 * MIB;
const REMOTE_BLOCK_BYTES = 128 * MIB;

const INPUT_FORMATS = {
  TextInputFormat: "text",
  KeyValueTextInputFormat: "keyValue",
  NLineInputFormat: "nLine",
  CombineTextInputFormat: "combined",
  SequenceFileAsTextInputFormat: "sequence",
} as const;
type InputFormat = (typeof INPUT_FORMATS)[keyof typeof INPUT_FORMATS];

const CODECS = {
  DefaultCodec: "deflate",
  DeflateCodec: "deflate",
  GzipCodec: "gzip",
  ZStandardCodec: "zstd",
} as const;

export interface Reading {
  input: InputSpec[];
  splitSize: number;
  splits: StreamingSpec["splits"];
  inputKeySeparator: string | undefined;
  ignoreKey: boolean;
}

export function readingOf(request: Request): Reading {
  const { args, properties, fileSystem } = request;
  if (!args.has("input")) throw refusal("-input is required. Try -help.");
  const format = builtIn("-inputformat", args.first("inputformat") ?? "TextInputFormat", INPUT_FORMATS);
  const options = {
    format: format === "sequence" ? ("sequencefile" as const) : undefined,
    subfolders: subfoldersOf(properties),
    // Hadoop's other formats never look at it.
    recordDelimiter: ["text", "combined"].includes(format)
      ? properties.text("textinputformat.record.delimiter")
      : undefined,
    linesPerSplit:
      format === "nLine"
        ? (properties.integer("mapreduce.input.lineinputformat.linespermap") ?? 1)
        : undefined,
  };
  const input = [properties.word(`${INPUT}.inputdir`) ?? [], args.all("input")]
    .flat()
    .flatMap(splitPatterns)
    .map((pattern) => {
      // Hadoop knows no partitions. Where a path can have such folders below it, this spares the warning of them.
      const reachesFolders = options.subfolders === "read" || /[*?[{]/.test(pattern);
      const partitions = reachesFolders ? false : undefined;
      return { ...placeOf(fileSystem.pattern(pattern), properties), ...options, partitions };
    });
  return {
    input,
    ...splitting(format, input, request),
    inputKeySeparator: format === "keyValue" ? keySeparator(request) : undefined,
    ignoreKey: properties.boolean("stream.map.input.ignoreKey") ?? format === "text",
  };
}

function subfoldersOf(properties: Properties): InputSpec["subfolders"] {
  if (properties.boolean(`${INPUT}.input.dir.recursive`)) return "read";
  return properties.boolean(`${INPUT}.input.dir.nonrecursive.ignore.subdirs`) ? "skip" : "refuse";
}

function splitting(
  format: InputFormat,
  input: readonly InputSpec[],
  { args, properties }: Request,
): Pick<Reading, "splitSize" | "splits"> {
  if (format === "combined") {
    const splitSize = properties.integer(`${INPUT}.split.maxsize`) || Number.MAX_SAFE_INTEGER;
    return { splitSize, splits: { combineFiles: true } };
  }
  // Hadoop has one default for its local runner, and another on YARN.
  const maps = properties.integer("mapreduce.job.maps") ?? (args.has("cluster") ? 2 : 1);
  const minSize = properties.integer(`${INPUT}.split.minsize`) ?? 0;
  return {
    splitSize: input.some(({ path }) => schemeOf(path))
      ? REMOTE_BLOCK_BYTES
      : (properties.integer("fs.local.block.size") ?? LOCAL_BLOCK_BYTES),
    splits: {
      maps: Math.max(maps, 1),
      minSize: minSize > 1 ? minSize : undefined,
    },
  };
}

function keySeparator({ properties, warn }: Request): string {
  const name = "mapreduce.input.keyvaluelinerecordreader.key.value.separator";
  const text = properties.text(name) ?? "\t";
  if (!/^\p{ASCII}/u.test(text)) throw refusal(`${name} is "${text}". Give one ASCII character.`);
  if (text.length > 1) warn(`${name} is "${text}", and as in Hadoop only its first character counts.`);
  return text.charAt(0);
}

export function outputOf({ args, properties, fileSystem }: Request): OutputSpec {
  const path = args.first("output");
  if (path === undefined) throw refusal("-output is required. Try -help.");
  builtIn("-outputformat", args.first("outputformat") ?? "TextOutputFormat", { TextOutputFormat: true });
  const codec = properties.word(`${COMPRESS}.codec`) ?? "DefaultCodec";
  return {
    ...placeOf(fileSystem.path(path), properties),
    compression: properties.boolean(COMPRESS) ? builtIn(`${COMPRESS}.codec`, codec, CODECS) : undefined,
    separator: properties.text("mapreduce.output.textoutputformat.separator"),
    omitEmptyParts: args.has("lazyOutput") || undefined,
  };
}
