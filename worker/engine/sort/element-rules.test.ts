import fc from "fast-check";
import { expect, it } from "vitest";
import { anyKey, compareKeys } from "../../../test/harness/model.ts";
import { ByteWriter } from "../encoding/byte-writer.ts";
import { encodeKey } from "../encoding/key.ts";
import { elementRules } from "./element-rules.ts";
import { KeyPlace } from "./total-order.ts";

function placeOf(key, sort) {
  const [out, place] = [new ByteWriter(), new KeyPlace(elementRules(sort))];
  encodeKey(out, key);
  place.find(out.block, out.length);
  return place.block.bytes.subarray(0, place.end);
}

it("orders and groups array keys by each element's direction", () => {
  const key = fc.array(anyKey, { minLength: 3, maxLength: 3 });
  const order = fc.array(fc.constantFrom("asc", "desc"), { maxLength: 3 });
  const groupBy = fc.constantFrom(undefined, 1, 2);
  const property = fc.property(key, key, fc.nat(3), order, groupBy, (a, other, shared, order, groupBy) => {
    const b = [...a.slice(0, shared), ...other.slice(shared)];
    const orders = a
      .slice(0, groupBy)
      .map((element, i) => compareKeys(element, b[i]) * (order[i] === "desc" ? -1 : 1));
    expect(placeOf(a, { order, groupBy }).compare(placeOf(b, { order, groupBy }))).toBe(
      orders.find(Boolean) ?? 0,
    );
  });
  fc.assert(property, { numRuns: 2000 });
});

it("reverses keys that are no arrays", () => {
  const lone = anyKey.filter((key) => !Array.isArray(key));
  const sort = { order: ["desc"] };
  fc.assert(
    fc.property(lone, lone, (a, b) => placeOf(a, sort).compare(placeOf(b, sort)) === compareKeys(b, a)),
  );
});
