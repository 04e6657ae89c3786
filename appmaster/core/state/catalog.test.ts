import { expect, it } from "vitest";
import { CATALOG_PAGE, Catalog } from "./catalog.ts";

const lost = (map) => ({ state: "lost", map });

it("gives what a worker has yet to hear, a page at a time", () => {
  const catalog = new Catalog();
  for (let map = 0; map <= CATALOG_PAGE; map++) catalog.add(lost(map));
  expect(catalog.pageAfter(0).items).toHaveLength(CATALOG_PAGE);
  expect(catalog.pageAfter(CATALOG_PAGE)).toEqual({ from: CATALOG_PAGE, items: [lost(CATALOG_PAGE)] });
  expect(catalog.pageAfter(catalog.length).items).toEqual([]);
});

it("shows a gap after it is cleared, even to a worker that had heard it all", () => {
  const catalog = new Catalog();
  catalog.add(lost(0));
  catalog.clear();
  catalog.add(lost(7));
  for (const heard of [0, 1]) expect(catalog.pageAfter(heard)).toEqual({ from: 2, items: [lost(7)] });
});
