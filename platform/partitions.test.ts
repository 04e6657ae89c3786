import { expect, it } from "vitest";
import { partitionOf } from "./partitions.ts";

it.each([
  ["/t", "/t/a=1/plain/b=x=y/c=2.csv", { a: "1", b: "x=y" }],
  ["/t/a=1/", "/t/a=1/b=2/f", { b: "2" }],
  ["/t/a=1/f", "/t/a=1/f", {}],
  ["/x=0/t/a=*/b=2/*.csv", "/x=0/t/a=1/b=2/f.csv", { a: "1", b: "2" }],
  ["/t/{a=1,a=2}", "/t/a=1/f", { a: "1" }],
  ["/old \\[1\\]/x=0//u/../t/*", "/old [1]/x=0/t/a=1/f", { a: "1" }],
  ["s3://lake/t", "s3://lake/t/_a=/=b/.c=1/f", { _a: "" }],
  ["/t", "/t/a=1/a=2/f", { a: "2" }],
  ["/t", "/t/a=__HIVE_DEFAULT_PARTITION__/f", { a: null }],
  [
    "/t",
    "/t/a%3Db=1%2F2+%C3%A9é/c=50%/d=%25%ff/e=%252F/f",
    { "a=b": "1/2+éé", c: "50%", d: "%25%ff", e: "%2F" },
  ],
  ["/t", "/t/__proto__=1/f", JSON.parse('{"__proto__":"1"}')],
])("below %s, %s has %j", (entry, file, expected) => {
  expect(Object.entries(partitionOf(entry, file))).toEqual(Object.entries(expected));
});
