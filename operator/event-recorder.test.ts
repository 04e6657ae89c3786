import { pino } from "pino";
import { expect, it } from "vitest";
import { ManualClock } from "../test/harness/manual-clock.ts";
import { EventRecorder } from "./event-recorder.ts";

const job = { name: "job", resourceVersion: "1", status: { phase: "Running" } };
const failing = (message) => ({ job, status: { phase: "Failed", message }, events: [{ message }] });

function listen(refusals = 0) {
  const tries = [];
  const counted = [];
  const clock = new ManualClock();
  const recordEvent = async (_, { message }, name) => {
    tries.push({ message, name });
    if (tries.length <= refusals) throw new Error("timeout");
  };
  const recorder = new EventRecorder({
    clock,
    log: pino({ level: "silent" }),
    metrics: { observeChange: (_, { message }) => counted.push(message) },
    cluster: { recordEvent },
  });
  return { recorder, clock, tries, counted };
}

it("tries an Event again under the same name", async () => {
  const { recorder, clock, tries } = listen(1);
  recorder.record(failing("once"));
  await clock.advance(60_000);
  expect(tries).toEqual([{ message: "once", name: expect.any(String) }, tries[0]]);
});

it("gives Events of one moment names of their own", () => {
  const { recorder, tries } = listen();
  recorder.record({ ...failing("twice"), events: [{ message: "first" }, { message: "second" }] });
  expect(new Set(tries.map(({ name }) => name)).size).toBe(2);
});

it("tells once of the unanswered write that turns out to be stored, and of no other", () => {
  const { recorder, tries, counted } = listen();
  recorder.doubt(failing("stored"));
  recorder.settle(job);
  recorder.doubt(failing("lost"));
  expect(counted).toEqual([]);
  for (const resourceVersion of ["2", "3"])
    recorder.settle({ resourceVersion, status: failing("stored").status });
  expect([counted, tries.map(({ message }) => message)]).toEqual([["stored"], ["stored"]]);
});
