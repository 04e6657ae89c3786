import { expect, it } from "vitest";
import { describeShortage, withDescriptorAdvice } from "./shortage.ts";

const failure = (code) => Object.assign(new Error(`${code}: write`), { code });

it("advises what can be changed where the job runs", () => {
  expect(describeShortage(failure("ENOSPC"), "operator")).toMatch(
    /disk is full \(ENOSPC: write\).*scratch.size/,
  );
  expect(describeShortage(failure("EDQUOT"), "local")).toMatch(/disk is full.*TMPDIR/);
  expect(describeShortage(failure("EMFILE"), "local")).toMatch(/too many files.*ulimit -n/);
  expect(describeShortage(failure("EMFILE"), "operator")).not.toContain("ulimit");
  expect(describeShortage(failure("EACCES"), "local")).toBeUndefined();
});

it("adds the advice once to a message that quotes a lack of descriptors", () => {
  const advised = withDescriptorAdvice("job.yaml: EMFILE: too many open files", "local");
  expect(advised).toContain("ulimit -n");
  expect(withDescriptorAdvice(advised, "local")).toBe(advised);
  expect(withDescriptorAdvice("job.yaml: ENOENT: no such file", "local")).not.toContain("ulimit");
});
