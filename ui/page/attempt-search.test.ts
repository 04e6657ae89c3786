import { expect, it } from "vitest";
import { searchAttempts } from "./attempt-search.ts";

const ATTEMPTS = [
  { id: "rank.3.map-70-1-0", task: 70, input: "/in/17.txt", log: "\x1b[1mtook\x1b[0m 7" },
  { id: "rank.3.map-7-1-0", task: 7, input: "/in/7.txt, bytes 0 to 9" },
  { id: "rank.4.map-7-1-0", task: 7, round: 4, input: "/in/a, and 1 more", otherInputs: ["/in/b.csv"] },
].map((more) => ({ role: "map", step: "rank", round: 3, number: 0, pod: "map-1-7", node: "n", ...more }));

it.each([
  ["Map 7", [1, 2]],
  ["map-7", [1, 2]],
  ["rank.4.map-7", [2]],
  ["rank.3.map-7-1-0", [1]],
  ["7.txt", [1, 0]],
  ["b.csv", [2]],
  ["took 7", [0]],
  ["map-1-7", [0, 1, 2]],
  ["reduce 7", []],
])("finds %s", (search, places) => {
  expect(searchAttempts(ATTEMPTS, search)).toEqual(places.map((place) => ATTEMPTS[place]));
});

it("gives no other task for one that the list lacks", () => {
  expect(searchAttempts(ATTEMPTS.slice(0, 1), "map 7")).toEqual([]);
});
