import { expect, it } from "vitest";
import { readEvents } from "./kube/read-events.ts";
import { SlowStarts } from "./slow-starts.ts";

const event = (version, reason, message = "") => ({
  metadata: { resourceVersion: `${version}` },
  reason,
  message,
});
const MISSING = event(9, "FailedMount", 'MountVolume.SetUp failed for volume "v" : configmap "c" not found');
const podOf = (uid, role = "map", step = 0) => ({
  uid,
  role,
  step,
  node: "n",
  state: { is: "waiting", obstacle: { kind: "Start" } },
});

it.each([
  [[event(1, "Scheduled")], undefined],
  [[event(2, "FailedMount", "failed to sync configmap cache: timed out")], undefined],
  [[MISSING, event(10, "Pulling")], undefined],
  [[MISSING, event(10, "Scheduled")], "Create the ConfigMap"],
  [[event(10, "FailedAttachVolume", "Multi-Attach error"), MISSING], "use a ReadWriteMany claim"],
  [[event(3, "FailedCreatePodSandBox", "no addresses")], "no addresses. Check the node's"],
])("reads the Events of a pod that does not start: %#", (events, advice) => {
  expect(readEvents(events)?.message).toEqual(advice && expect.stringContaining(advice));
});

it("asks about one slow pod of each pool, ever more rarely, and forgets one that starts", async () => {
  const slowStarts = new SlowStarts();
  const pods = [
    podOf("a"),
    podOf("b"),
    podOf("c", "appmaster"),
    { ...podOf("d", "reduce"), node: undefined },
    podOf("e", "map", 2),
  ];
  const asked = [];
  const ask = async ({ uid }) => {
    asked.push(uid);
    return readEvents([MISSING]);
  };
  await slowStarts.look(pods, 0, ask);
  expect(asked).toEqual([]);
  while (slowStarts.nextLookAtMs < 300_000) await slowStarts.look(pods, slowStarts.nextLookAtMs, ask);
  expect(new Set(asked)).toEqual(new Set(["a", "c", "e"]));
  expect(asked.length).toBeLessThan(3 * 30);
  const kinds = slowStarts.explain(pods).map(({ state }) => state.obstacle.kind);
  expect(kinds).toEqual(["Fault", "Start", "Fault", "Start", "Fault"]);

  const running = pods.map((pod) => ({ ...pod, state: { is: "running" } }));
  expect(slowStarts.explain(running)).toEqual(running);
  await slowStarts.look(running, 300_000, ask);
  expect(slowStarts.nextLookAtMs).toBe(Number.POSITIVE_INFINITY);
});
