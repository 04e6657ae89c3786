import type { QuotesFinding, Survey } from "../../platform/protocol/survey.ts";
import type { Attempt, Product } from "../attempt/attempt.ts";
import { KeySampler } from "../engine/sort/key-sampler.ts";
import { followQuotes } from "../formats/csv/reader.ts";
import { findSplits } from "../input/module-format.ts";
import { piecesOf } from "../input/read-split.ts";
import { mapSplit } from "./map-task.ts";

/** A map task that finds something out for the plan, and writes nothing. */
export async function runSurvey(attempt: Attempt, survey: Survey): Promise<Product> {
  if (survey.kind === "keys") {
    const sampler = new KeySampler(attempt.keyRules, survey.keysPerTask);
    await mapSplit(attempt, sampler);
    return { finding: JSON.stringify(sampler.finding) };
  }
  const { inputFormat } = attempt.module;
  if (inputFormat) return { finding: await findSplits(inputFormat, attempt) };
  const quotes: QuotesFinding = [];
  for await (const piece of piecesOf(attempt))
    quotes.push(await followQuotes(piece, () => attempt.progress.beat()));
  return { finding: JSON.stringify(quotes) };
}
