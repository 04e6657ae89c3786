/** The examples that have steps: their inputs, and their answers as plain loops compute them. */
import { expect } from "vitest";
import { Folder } from "./folder.ts";

const examples = new Folder("examples");
const linesOf = (path: string) => examples.text(path).trimEnd().split("\n");
const near = (value: number) => expect.closeTo(value, 9);

export const DOCUMENTS = Object.fromEntries(
  examples
    .sub("tf-idf/input")
    .names()
    .map((name) => [name, linesOf(`tf-idf/input/${name}`)]),
);
export const LINKS = linesOf("pagerank/input/links.txt");
export const POINTS: number[][] = linesOf("k-means/input/points.jsonl").map((line) => JSON.parse(line));

/** By word, and then by document. */
export function tfIdfRows() {
  const documents = Object.entries(DOCUMENTS).map(([name, lines]) => ({
    name,
    words: lines.join(" ").toLowerCase().replace(/[.,]/g, "").split(" "),
  }));
  const vocabulary = [...new Set(documents.flatMap(({ words }) => words))].sort();
  return vocabulary.flatMap((word) => {
    const holders = documents.filter(({ words }) => words.includes(word));
    return holders.map(({ name, words }) => {
      const frequency = words.filter((each) => each === word).length / words.length;
      return { word, document: name, score: near(frequency * Math.log(documents.length / holders.length)) };
    });
  });
}

/** The power method on the whole matrix, in which a page without links links to all. The highest rank comes first. */
export function pageRanks() {
  const links = LINKS.map((line) => line.split(" "));
  const pages = [...new Set(links.flat())];
  const weight = (from: string, to: string) => {
    const targets = links.filter(([source]) => source === from).map(([, target]) => target);
    return targets.length === 0 ? 1 / pages.length : Number(targets.includes(to)) / targets.length;
  };
  let ranks = pages.map(() => 1);
  let change = Number.POSITIVE_INFINITY;
  while (change > 0.0001) {
    const next = pages.map((to) => 0.15 + 0.85 * sum(pages.map((from, i) => ranks[i] * weight(from, to))));
    change = sum(next.map((rank, i) => Math.abs(rank - ranks[i])));
    ranks = next;
  }
  const ranked = pages.map((page, i) => ({ page, rank: ranks[i] })).sort((a, b) => b.rank - a.rank);
  return ranked.map(({ page, rank }) => [near(rank), page]);
}

/** Lloyd's algorithm, from the first three points. */
export function kMeansCentres() {
  let centres = POINTS.slice(0, 3);
  for (let round = 0; round < 20; round++) {
    const nearest = POINTS.map(([x, y]) => {
      const distances = centres.map(([a, b]) => (x - a) ** 2 + (y - b) ** 2);
      return distances.indexOf(Math.min(...distances));
    });
    centres = centres.map((_, id) => {
      const members = POINTS.filter((_, i) => nearest[i] === id);
      return [0, 1].map((axis) => sum(members.map((point) => point[axis])) / members.length);
    });
  }
  return centres.map((centre, id) => [id, centre.map(near)]);
}

function sum(values: number[]) {
  return values.reduce((total, value) => total + value, 0);
}
