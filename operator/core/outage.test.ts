import { expect, it } from "vitest";
import { ago, decide, POLICY } from "../../test/harness/operator-facts.ts";

const away = (seconds, state = {}) => ({
  ...state,
  storageWait: { cause: "S3 is away.", waitedMs: 1000 * seconds },
});
const COMMITTING = { status: { phase: "Committing" }, runtime: { commitEpoch: 1 } };
const ADVICE = "Its commit may be unfinished. To finish it, run: mapreduce finish job -n blue";
const reasonOf = ({ status }) => status.conditions?.find(({ type }) => type === "Failed")?.reason;

it("explains the wait once, and ends it when the storage is back", () => {
  const { status, reasons } = decide({ state: away(3) });
  expect([status.waiting, reasons]).toEqual([{ for: "Storage", since: ago(0) }, ["WaitingForStorage"]]);
  expect(status.message).toBe(
    "The job waits for its storage. S3 is away. The job fails if this lasts 900 s.",
  );
  expect(decide({ state: away(899), job: { status } })).toMatchObject({ status, reasons: [] });
  expect(decide({ job: { status } }).status.waiting).toBeUndefined();
});

it("holds each call to the deadline, and not a run of short waits", () => {
  const status = { waiting: { for: "Storage", since: ago(100_000) } };
  expect(decide({ state: away(5), status }).status.phase).toBe("Running");
  const late = decide({ state: away(900) });
  expect([reasonOf(late), late.status.message]).toEqual([
    "StorageFailed",
    "The job gave up after waiting 900 s for its storage. S3 is away.",
  ]);
});

it("gives up sooner on one machine, where the job has no plan yet", () => {
  const policy = { ...POLICY, machine: { workers: 1 } };
  const state = away(30, { stage: "planning" });
  expect(reasonOf(decide({ state, policy }))).toBe("StorageFailed");
  expect([reasonOf(decide({ state })), reasonOf(decide({ state: away(30), policy }))]).toEqual([
    undefined,
    undefined,
  ]);
});

it.each([
  ["its deadline", { state: away(900, { stage: "ready" }) }],
  ["its AppMaster", { state: { stage: "failed", failure: { reason: "StorageFailed", message: "EROFS" } } }],
  ["too many lost AppMasters", { pods: [], runtime: { commitEpoch: 1, losses: 10 } }],
  [
    "a pod that cannot be made",
    { refusals: new Map([["appmaster/0", { kind: "Invalid", message: "No." }]]) },
  ],
  [
    "a cancel during an outage",
    {
      job: { isCancelled: true },
      status: { phase: "Committing", waiting: { for: "Storage", since: ago(5) } },
    },
  ],
])("says how to finish a commit that is ended by %s", (_, scene) => {
  const { status } = decide({ ...COMMITTING, ...scene });
  expect([status.phase, status.message]).toEqual(["Failed", expect.stringContaining(ADVICE)]);
});

it("does not say so where the AppMaster knows that nothing was committed", () => {
  const state = {
    stage: "failed",
    failure: { reason: "InvalidOutput", message: "Lost." },
    hasNoCommit: true,
  };
  expect(decide({ ...COMMITTING, state }).status.message).toBe("Lost.");
});

it("lets a commit go on when a newer release refuses the spec", () => {
  const refusals = new Map([["map/0", { kind: "Invalid", message: "No." }]]);
  const scene = { problem: "spec.old: unknown field", refusals, state: { stage: "ready" } };
  expect(decide({ ...COMMITTING, ...scene }).status.phase).toBe("Committing");
  expect(reasonOf(decide({ problem: scene.problem }))).toBe("InvalidSpec");
});
