import { pino } from "pino";
import { expect, it } from "vitest";
import { ApiError } from "../../platform/kube/api-error.ts";
import type { KubeObject } from "../../platform/kube/resources.ts";
import { ManualClock } from "../../test/harness/manual-clock.ts";
import { Election } from "./election.ts";

/** Replicas that contend for one Lease. Those in `cutOff` cannot reach it. */
function contest() {
  const clock = new ManualClock();
  const leaders = new Set();
  const cutOff = new Set();
  let lease: KubeObject | undefined;
  let version = 0;
  const serve = ({ method, body }) => {
    if (method === "GET" && !lease) throw new ApiError(404, { reason: "NotFound" });
    if (method === "GET") return lease;
    if (body.metadata.resourceVersion !== lease?.metadata.resourceVersion) {
      throw new ApiError(409, { reason: method === "POST" ? "AlreadyExists" : "Conflict" });
    }
    lease = { ...body, metadata: { ...body.metadata, resourceVersion: `${++version}` } };
    return lease;
  };
  const join = (identity) => {
    const call = async (request) => {
      if (cutOff.has(identity)) throw new Error("no answer");
      return serve(request);
    };
    const onElected = (term) => {
      leaders.add(identity);
      term.addEventListener("abort", () => leaders.delete(identity));
    };
    const candidate = { namespace: "system", leaseName: "lease", identity, url: identity, onElected };
    const election = new Election({ call }, clock, candidate, pino({ level: "silent" }));
    const stopping = new AbortController();
    return { election, stopping, ended: election.run(stopping.signal) };
  };
  const leadersAfter = (seconds) => clock.advance(1000 * seconds).then(() => [...leaders]);
  return { first: join("a"), second: join("b"), cutOff, leadersAfter };
}

it("elects one replica, which stays, and tells the other where it is", async () => {
  const { second, leadersAfter } = contest();
  expect([await leadersAfter(0), await leadersAfter(60)]).toEqual([["a"], ["a"]]);
  expect(second.election.leaderUrl).toBe("a");
});

it("has a leader that is cut off stop before the other starts", async () => {
  const { cutOff, leadersAfter } = contest();
  await leadersAfter(10);
  cutOff.add("a");
  expect([await leadersAfter(9), await leadersAfter(2), await leadersAfter(8)]).toEqual([["a"], [], ["b"]]);
});

it("hands the Lease over at once when the leader stops", async () => {
  const { first, leadersAfter } = contest();
  await leadersAfter(1);
  first.stopping.abort();
  await first.ended;
  expect(await leadersAfter(2)).toEqual(["b"]);
});
