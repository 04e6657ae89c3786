import { expect, it } from "vitest";
import { hostsOfSplit, sharingHosts } from "./hosts.ts";

const blocks = [
  [
    { start: 0, end: 100, hosts: ["a", "b"] },
    { start: 100, end: 200, hosts: ["b", "c"] },
  ],
  undefined,
];

it.each([
  [[[0, 0, 100]], ["a", "b"]],
  [[[0, 95, 200]], ["b", "c"]],
  [
    [
      [0, 50, 150],
      [1, 0, 999],
    ],
    ["b", "a", "c"],
  ],
  [[[1, 0, 10]], []],
])("the split %j lies on %j", (split, hosts) => {
  expect(hostsOfSplit(split, blocks)).toEqual(hosts);
});

it("changes no block by sharing the names of hosts", () => {
  const blocks = [
    { start: 0, end: 5, hosts: ["a", "b"] },
    { start: 5, end: 9, hosts: ["b", "c"] },
  ];
  const share = sharingHosts();
  expect([share(blocks), share(blocks.slice(1))]).toEqual([blocks, blocks.slice(1)]);
});
