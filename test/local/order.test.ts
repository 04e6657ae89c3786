import { describe, expect, it } from "vitest";
import { runJob, succeed } from "../harness/command.ts";
import { Random } from "../harness/random.ts";

describe.concurrent("order", () => {
  it("groups by the leading elements, and orders each group by the rest", async () => {
    const module = `
      export function map(line, ctx) {
        const [user, time] = line.split(" ");
        ctx.emit([user, Number(time)], line.length);
      }
      export function reduce(key, values, ctx) {
        ctx.emit(key, Array.from(values, () => ctx.key[1]));
      }`;
    const sort = { groupBy: 1, order: ["desc", "desc"], total: true };
    const spec = {
      module,
      sort,
      reduce: { tasks: 2 },
      map: { splitSize: 8 },
      shuffle: { compression: "deflate" },
    };
    const { out } = await succeed(spec, { files: { in: "a 9\nb 1\na 10\nb 3\nb 2\na -1\n" } });
    expect(Object.values(out.parts())).toEqual(['["b"]\t[3,2,1]\n', '["a"]\t[10,9,-1]\n']);
  });

  it("sorts across even parts, the same on every run, though the input is nearly in order", async () => {
    const random = new Random(1);
    const key = (i) => String(i + random.between(0, 5000)).padStart(7, "0");
    const lines = Array.from({ length: 100_000 }, (_, i) => `${key(i)}${"-".repeat(190)}`);
    const spec = { sort: { total: true }, reduce: { tasks: 5 }, map: { splitSize: "3Mi" } };
    const files = { in: lines.join("\n") };
    const first = await succeed(spec, { files });
    const second = await succeed(spec, { files, args: ["--workers", "1"] });
    const sizesOf = ({ out }) => Object.values(out.parts()).map((part) => part.length / 198);
    expect(first.out.lines().join() === lines.sort().join()).toBe(true);
    expect(sizesOf(second)).toEqual(sizesOf(first));
    for (const size of sizesOf(first)) expect(Math.abs(size / 20_000 - 1)).toBeLessThan(0.1);
    expect(first.counters["Map input records"]).toBe(100_000);
  });

  it("reports a fault in the sample as that, and leaves no output", async () => {
    const spec = {
      module: "export const map = (line, ctx) => ctx.emit(line);",
      sort: { total: true, groupBy: 1 },
    };
    const job = await runJob(
      { ...spec, map: { maxAttempts: 1 }, reduce: { tasks: 2 } },
      { files: { in: "a" } },
    );
    expect(job.stderr).toMatch(/While sampling.*a key must be an array/s);
    expect([job.code, job.out.parts(), job.out.has("_temporary")]).toEqual([1, {}, false]);
  });
});
