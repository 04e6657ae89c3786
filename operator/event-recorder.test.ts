import { pino } from "pino";
import { expect, it } from "vitest";
import { Announcer } from "./event-recorder.ts";

const job = { name: "job", resourceVersion: "1", status: { phase: "Running" } };
const failing = (message) => ({ job, status: { phase: "Failed", message }, events: [{ message }] });

function listen(refusals = 0) {
  const [tries, counted] = [[], []];
  const announcer = new Announcer({
    log: pino({ level: "silent" }),
    observeChange: (_, { message }) => counted.push(message),
    recordEvent: async (_, { message }, name) => {
      if (tries.push({ message, name }) <= refusals) throw new Error("timeout");
    },
  });
  return { announcer, tries, counted };
}

it("tries an Event again under the same name", async () => {
  const { announcer, tries } = listen(1);
  announcer.announce(failing("once"));
  await expect.poll(() => tries).toEqual([tries[0], tries[0]]);
});

it("tells once of the unanswered write that turns out to be stored, and of no other", () => {
  const { announcer, tries, counted } = listen();
  announcer.doubt(failing("stored"));
  announcer.settle(job);
  announcer.doubt(failing("lost"));
  expect(counted).toEqual([]);
  for (const resourceVersion of ["2", "3"])
    announcer.settle({ resourceVersion, status: failing("stored").status });
  expect([counted, tries.map(({ message }) => message)]).toEqual([["stored"], ["stored"]]);
});
