import { expect, it } from "vitest";
import { TaskQueue } from "./task-queue.ts";

it("gives the latest task that suits and still waits, and counts each once", () => {
  const queue = new TaskQueue();
  const [a, b, c] = ["a", "b", "c"].map((name) => ({ name, isQueued: false }));
  for (const task of [a, b, c, a]) queue.add(task);
  expect(queue.size).toBe(3);
  expect(queue.first()).toBe(c);
  queue.delete(b);
  queue.delete(b);
  expect(queue.size).toBe(2);
  expect(queue.first((task) => task !== c)).toBe(a);
});
