import { expect, it } from "vitest";
import { GIB, MIB } from "../../api/limits.ts";
import { chunkBytesFor } from "./uploads.ts";

it("cuts a part of any size within S3's limits, or refuses it", () => {
  for (const sizeBytes of [0, 80_000 * MIB, 80_000 * MIB + 1, 5120 * GIB]) {
    const chunkBytes = chunkBytesFor("s3://b/part", sizeBytes);
    expect([chunkBytes >= 5 * MIB, chunkBytes <= 5 * GIB, sizeBytes / chunkBytes <= 10_000]).not.toContain(
      false,
    );
  }
  expect(() => chunkBytesFor("s3://b/part", 5120 * GIB + 1)).toThrow("Raise reduce.tasks");
});
