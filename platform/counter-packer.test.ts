import fc from "fast-check";
import { expect, it } from "vitest";
import { CounterPacker } from "./counter-packer.ts";

it("gives each task's counters back, with every digit", () => {
  const name = fc.constantFrom("a", "b", "ab", "__proto__");
  // Adding zero turns -0 into 0, as a counter's way to the AppMaster does.
  const value = fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => number + 0);
  fc.assert(
    fc.property(
      fc.array(fc.array(fc.tuple(name, name, value), { maxLength: 5 }), { maxLength: 3 }),
      (tasks) => {
        const packer = new CounterPacker();
        const packed = tasks.map((rows) => packer.pack(rows));
        expect(packed.map((each) => packer.unpack(each))).toEqual(tasks);
      },
    ),
  );
});

it("keeps 1,000 counters of a task in under 8 kB", () => {
  const rows = Array.from({ length: 1000 }, (_, i) => ["user", `a long name ${i}`, i % 100]);
  expect(new CounterPacker().pack(rows).length).toBeLessThan(8000);
});
