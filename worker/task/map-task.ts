import { MIB } from "../../api/limits.ts";
import type { InputPosition, MapContext } from "../../api/module.ts";
import type { Piece, TaskResult } from "../../api/protocol/task.ts";
import { storageFor } from "../../storage/resolve.ts";
import { Collector } from "../engine/collector.ts";
import { Block } from "../engine/encoding/block.ts";
import { LineReader } from "../formats/line-reader.ts";
import type { Attempt, Emitter } from "./attempt.ts";
import { openPart } from "./part.ts";
import { isThenable } from "./user-module.ts";

const READ_BYTES = MIB / 2;

interface MapEmitter extends Emitter {
  emitLine(block: Block, start: number, end: number): void;
}

type Position = { -readonly [Field in keyof InputPosition]: InputPosition[Field] };
type Context = MapContext & { input: Position };

/** One pass over one piece of the split. */
interface Pass {
  attempt: Attempt;
  lines: LineReader;
  emitter: MapEmitter;
  ctx: Context;
  /** Added to an offset in the piece's file, it gives the bytes of the split that are done. */
  bytesBefore: number;
  totalBytes: number;
}

/** Runs a map into `outputPath` for the shuffle or, in a job without reducers, into a part. */
export async function runMap(attempt: Attempt, outputPath: string): Promise<Omit<TaskResult, "counters">> {
  const { config, module, arena, counts } = attempt;
  if (config.reducers === 0) {
    const part = await openPart(attempt);
    await mapSplit(attempt, part.writer);
    counts.MAP_OUTPUT_RECORDS = part.writer.records;
    return { digest: 0, parts: [await part.close()], observations: [] };
  }
  const memory = arena.take(config.sortBufferBytes);
  const options = { memory, reducers: config.reducers, fold: module.combine, partition: module.partition };
  const collector = new Collector(options, attempt);
  await mapSplit(attempt, collector);
  return { digest: collector.finish(outputPath), parts: [], observations: collector.observations };
}

async function mapSplit(attempt: Attempt, emitter: MapEmitter): Promise<void> {
  const { pieces } = attempt.assignment;
  const { counts, progress } = attempt;
  const totalBytes = pieces.reduce((sum, piece) => sum + piece.end - piece.start, 0);
  const block = Block.allocate(READ_BYTES);
  const ctx: Context = { ...attempt.context(emitter), input: positionOf(attempt, pieces[0]) };
  await attempt.module.setup?.(ctx);

  for (const piece of pieces) {
    attempt.place = () => piece.path;
    const source = await storageFor(piece.path).open(piece, piece.start);
    const lines = new LineReader(source, piece, block);
    ctx.input = positionOf(attempt, piece);
    attempt.place = () => `${piece.path}, offset ${lines.offset}`;
    const pass: Pass = {
      attempt,
      lines,
      emitter,
      ctx,
      bytesBefore: counts.BYTES_READ - piece.start,
      totalBytes,
    };
    while (await lines.fill()) {
      for (let pending = mapLines(pass); pending; pending = mapLines(pass)) await pending;
      attempt.throwIfFaulted();
      progress.beat();
    }
    await source.close();
    counts.BYTES_READ += piece.end - piece.start;
  }
  await attempt.seal(ctx);
}

/** Maps the lines at hand, and stops early at a call that has to be awaited. */
function mapLines({
  attempt,
  lines,
  emitter,
  ctx,
  bytesBefore,
  totalBytes,
}: Pass): PromiseLike<unknown> | undefined {
  const { counts, progress } = attempt;
  const { map } = attempt.module;
  const { input } = ctx;
  while (lines.next()) {
    counts.MAP_INPUT_RECORDS++;
    progress.reach((bytesBefore + lines.offset) / totalBytes);
    if (map === undefined) {
      emitter.emitLine(lines.block, lines.start, lines.end);
    } else {
      input.offset = lines.offset;
      const result = map(lines.block.bytes.toString("utf8", lines.start, lines.end), ctx);
      if (isThenable(result)) return result;
    }
  }
  return undefined;
}

function positionOf({ config }: Attempt, piece: Piece | undefined): Position {
  return { name: config.inputs[piece?.input ?? 0]?.name, path: piece?.path ?? "", offset: piece?.start ?? 0 };
}
