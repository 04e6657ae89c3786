import { setImmediate } from "node:timers/promises";
import { expect, it } from "vitest";
import { Turns } from "./turns.ts";

/** The rounds of the event loop in which three replies get their turns, while a request arrives in each of the first. */
async function roundsOfTurns(arrivals) {
  const turns = new Turns();
  const rounds = [];
  let round = 0;
  const spin = async () => {
    while (rounds.length < 3) {
      await setImmediate();
      if (++round <= arrivals) turns.noteArrival();
    }
  };
  await Promise.all([spin(), ...[0, 1, 2].map(() => turns.next().then(() => rounds.push(round)))]);
  return rounds;
}

it.each([
  [0, [1, 2, 3]],
  [10, [11, 12, 13]],
  [Number.POSITIVE_INFINITY, [64, 128, 192]],
])("with %d arrivals, gives turns in the rounds %j", async (arrivals, rounds) => {
  expect(await roundsOfTurns(arrivals)).toEqual(rounds);
});
