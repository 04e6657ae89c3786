import { expect, it } from "vitest";
import { ManualClock } from "../../test/harness/manual-clock.ts";
import { Mailbox } from "./mailbox.ts";
import { ControlService } from "./service.ts";

const HOLD_MS = 2000;
const active = (view, epoch = 1) => ({ state: "active", epoch, podUid: "pod", view, spec: "the spec" });
const updateOf = (seq, revision?: string) => ({
  epoch: 1,
  podUid: "pod",
  url: "here",
  seq,
  revision,
  state: {},
});

function serve() {
  const clock = new ManualClock();
  const mailbox = new Mailbox();
  const service = new ControlService(clock, { mailbox: () => mailbox, wake: () => {} }, HOLD_MS);
  const answerAfter = (delayMs, asked) => Promise.race([asked, clock.advance(delayMs).then(() => "held")]);
  return { mailbox, service, answerAfter };
}

it("holds an AppMaster and its workers until the AppMaster is on record", async () => {
  const { mailbox, service, answerAfter } = serve();
  const reply = service.update("job", updateOf(1));
  const location = service.locate("job");
  expect(await answerAfter(100, Promise.race([reply, location]))).toBe("held");
  mailbox.post(active("first"));
  expect(await reply).toMatchObject({ standing: "current", view: "first", spec: "the spec" });
  expect(await location).toEqual({ epoch: 1, url: "here" });
});

it("answers when the view changes, and otherwise when the time is up", async () => {
  const { mailbox, service, answerAfter } = serve();
  mailbox.post(active("first"));
  const { revision } = await service.update("job", updateOf(1));
  const quiet = service.update("job", updateOf(2, revision));
  expect(await answerAfter(HOLD_MS - 1, quiet)).toBe("held");
  expect(await answerAfter(1, quiet)).toEqual({ standing: "current", revision, view: "first" });
  const eager = service.update("job", updateOf(3, revision));
  mailbox.post(active("second"));
  expect((await eager).view).toBe("second");
});

it("keeps nothing that a superseded AppMaster says", async () => {
  const { mailbox, service } = serve();
  mailbox.post(active("first", 2));
  expect([await service.update("job", updateOf(1)), mailbox.latest]).toEqual([
    { standing: "superseded" },
    undefined,
  ]);
});
