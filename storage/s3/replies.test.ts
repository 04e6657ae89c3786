import { expect, it } from "vitest";
import { checkListing, startOfBody } from "./replies.ts";

const file = { path: "s3://b/a", version: '"v"', sizeBytes: 100 };

it.each([
  [206, { ContentRange: "bytes 40-99/100", ETag: 'W/"v"' }, 40],
  [206, { ContentRange: "bytes 40-59/*" }, 40],
  [206, { ContentLength: 60 }, 40],
  [200, { ContentRange: "bytes 40-99/100" }, 40],
  [200, { ContentLength: 100 }, 0],
  [200, {}, 0],
])("knows where the body of a %i with %j starts", (status, reply, start) => {
  expect(startOfBody(file, 40, status, reply)).toBe(start);
});

it.each([
  [206, { ContentRange: "bytes 40-99/100", ETag: '"w"' }, "changed or was removed"],
  [206, { ContentRange: "bytes 50-99/100" }, "when asked for the bytes from 40 on"],
  [206, { ContentRange: "bytes 40-199/200" }, "listed with 100 bytes"],
  [206, {}, "does not say which bytes"],
  [200, { ContentLength: 60 }, "60 bytes as the whole"],
])("refuses a %i with %j", (status, reply, message) => {
  expect(() => startOfBody(file, 40, status, reply)).toThrow(message);
});

it.each([
  [{}, "is no listing"],
  [{ Name: "b", IsTruncated: true }, "is cut short"],
  [{ Name: "b", Contents: [{ Key: "a" }] }, "without a name or a size"],
])("refuses the listing %j", (listing, message) => {
  expect(() => checkListing("s3://b/", listing)).toThrow(message);
});
