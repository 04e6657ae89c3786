/** The tasks that find something out for planning, and write nothing. */

import { JobError, tooManyMaps } from "../../api/job-error.ts";
import { LIMITS, MAX_ANSWER_BYTES, MAX_SPLITS_BYTES, MIB } from "../../api/limits.ts";
import { present } from "../../platform/assert.ts";
import { packCuts } from "../../platform/packed-cuts.ts";
import type { Question, QuotesAnswer } from "../../platform/protocol/questions.ts";
import type { Attempt, Product } from "../attempt/attempt.ts";
import { KeySampler } from "../engine/sort/key-sampler.ts";
import { followQuotes } from "../formats/csv/reader.ts";
import { lineCuts } from "../input/line-cuts.ts";
import { findListedColumns } from "../input/listed-columns.ts";
import { splitsOf } from "../input/module-format.ts";
import { piecesOf } from "../input/read-split.ts";
import type { CodeLoader } from "../runtimes/load.ts";
import { mapSplit } from "./map-task.ts";

export async function runPlanningTask(
  attempt: Attempt,
  question: Question,
  loader: CodeLoader,
): Promise<Product> {
  switch (question.kind) {
    case "exports":
      return answering(await loader.namesIn(question.module, question.steps));
    case "splits":
      return { answer: await findSplits(attempt) };
    case "lines":
      return { answer: await findLineCuts(attempt) };
    case "quotes": {
      const quotes: QuotesAnswer = [];
      for await (const piece of piecesOf(attempt))
        quotes.push(await followQuotes(piece, () => attempt.progress.beat()));
      return answering(quotes);
    }
    case "columns":
      return answering(await findListedColumns(piecesOf(attempt)));
    case "keys": {
      const sampler = new KeySampler(attempt.keyRules, question.keysPerTask);
      await mapSplit(attempt, sampler);
      return answering(sampler.sample);
    }
  }
}

function answering(answer: unknown): Product {
  return { answer: JSON.stringify(answer) };
}

async function findSplits(attempt: Attempt): Promise<string> {
  const { inputs, pieces } = attempt.assignment;
  const format = present(attempt.module.inputFormat, "the module's inputFormat");
  const splits: string[] = [];
  let sizeBytes = 1;
  for await (const split of await splitsOf(format, attempt, present(inputs, "the inputs to split"), pieces)) {
    const json = JSON.stringify(split) ?? "null";
    sizeBytes += Buffer.byteLength(json) + 1;
    if (splits.push(json) > LIMITS.mapTasks || sizeBytes > MAX_SPLITS_BYTES) {
      const message = `inputFormat.splits gives more than ${MAX_SPLITS_BYTES / MIB} MiB of JSON. Let a split name its data, and not hold it.`;
      throw new JobError("LimitExceeded", message);
    }
    attempt.progress.beat();
  }
  return `[${splits}]`;
}

async function findLineCuts(attempt: Attempt): Promise<string> {
  const packed: string[] = [];
  let total = 0;
  for await (const open of piecesOf(attempt)) {
    const ofBlocks: number[][] = [];
    for await (const cuts of lineCuts(
      await open.open(0),
      present(open.input.linesPerSplit, "linesPerSplit"),
    )) {
      total += cuts.length;
      if (total > LIMITS.mapTasks) throw tooManyMaps();
      if (cuts.length > 0) ofBlocks.push(cuts);
      attempt.progress.reach(open.readTo / open.piece.sizeBytes);
    }
    packed.push(packCuts(ofBlocks.flat()));
  }
  const answer = JSON.stringify(packed);
  if (answer.length > MAX_ANSWER_BYTES) throw tooManyMaps();
  return answer;
}
