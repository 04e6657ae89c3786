import { GCProfiler } from "node:v8";
import fc from "fast-check";
import { expect, it } from "vitest";
import { ChunkSweeper, SWEEP_BYTES } from "./chunk-sweeper.ts";

const MAX_CHUNK_BYTES = SWEEP_BYTES / 2;

// The sweeper relies on V8's `gc` hook, which a new Node may change.
it("collects the young heap as chunks pass, though not for each", () => {
  const sizes = fc.array(fc.integer({ min: 1, max: MAX_CHUNK_BYTES }), { minLength: 12, maxLength: 24 });
  fc.assert(
    fc.property(sizes, (sizesBytes) => {
      const sweeper = new ChunkSweeper();
      const profiler = new GCProfiler();
      profiler.start();
      for (const sizeBytes of sizesBytes) sweeper.add(sizeBytes);
      const sweeps = profiler.stop().statistics.filter(({ gcType }) => gcType === "Scavenge");

      const totalBytes = sizesBytes.reduce((a, b) => a + b);
      expect(sweeps.length).toBeGreaterThanOrEqual(Math.floor(totalBytes / (SWEEP_BYTES + MAX_CHUNK_BYTES)));
      expect(sweeps.length).toBeLessThan(sizesBytes.length);
    }),
    { numRuns: 10 },
  );
});
