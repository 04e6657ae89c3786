/** A worker's server for its outputs, with more readers than it answers at once. */

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { connect } from "node:net";
import { afterEach, expect, it } from "vitest";
import { MIB } from "../../api/limits.ts";
import { systemClock } from "../../platform/clock.ts";
import { listen } from "../../platform/transport/server.ts";
import { zeroCounts } from "../../worker/engine/counts.ts";
import { Block } from "../../worker/engine/encoding/block.ts";
import { writeMapOutput } from "../../worker/engine/map-output.ts";
import { ProgressMeter } from "../../worker/engine/progress.ts";
import { partOpener } from "../../worker/input/part-source.ts";
import { outputRoutes, REPLIES_AT_ONCE } from "../../worker/shuffle/server.ts";
import { BUSY_AFTER_MS, BUSY_STATUS, PART_PATH, SHUFFLE_PATH } from "../../worker/shuffle/wire.ts";
import { fetchAtOnce } from "../harness/fetchers.ts";
import { Folder } from "../harness/folder.ts";
import { ManualClock } from "../harness/manual-clock.ts";

const token = "token";
const PART = randomBytes(2.5 * MIB);
const folder = Folder.temporary({ part: PART });
const outputs = new Map([
  ["small", mapOutput("small", 10_000)],
  ["large", mapOutput("large", MIB)],
  ["part", { path: folder.at("part"), partitions: undefined }],
]);
const cleanUps = [];
afterEach(() => {
  for (const cleanUp of cleanUps.splice(0)) cleanUp();
});

/** Each of two partitions is one run of random bytes. */
function mapOutput(name, sizeBytes) {
  const recordsOf = () => {
    const records = [{ block: new Block(randomBytes(sizeBytes)), start: 0, end: sizeBytes, records: 1 }];
    return { nextBatch: () => records.pop() };
  };
  writeMapOutput(folder.at(name), 2, recordsOf, { counts: zeroCounts(), progress: new ProgressMeter() });
  return { path: folder.at(name), partitions: 2 };
}

async function startHost(clock = new ManualClock()) {
  const routes = outputRoutes(token, outputs, clock);
  const seen = { requests: 0, closed: 0, busy: 0 };
  const count = (request, response, next) => {
    seen.requests++;
    response.on("close", () => {
      seen.closed++;
      if (response.statusCode === BUSY_STATUS) seen.busy++;
    });
    routes(request, response, next);
  };
  const { url, close } = await listen(count, 0, "127.0.0.1");
  cleanUps.push(close);
  const fetch = (fetchers, compression = "none") => {
    const ready = [0, 1].map((map) => ({
      state: "ready",
      map,
      attempt: "small",
      digest: 1,
      pod: "host",
      url,
    }));
    return fetchAtOnce({ fetchers, partitions: 2, outputs: ready, token, compression });
  };
  /** Readers that send a request, less its last bytes, and read nothing. Returns what makes them hang up. */
  const stall = async (readers, path, body, missingBytes = 0) => {
    const expected = seen.requests + readers;
    const text = JSON.stringify(body);
    const head = `POST ${path} HTTP/1.1\r\nhost: host\r\nauthorization: Bearer ${token}\r\ncontent-type: application/json\r\ncontent-length: ${text.length}\r\n\r\n`;
    const sockets = Array.from({ length: readers }, () => connect(Number(new URL(url).port), "127.0.0.1"));
    for (const socket of sockets)
      socket.on("error", () => {}).write(head + text.slice(0, text.length - missingBytes));
    await expect.poll(() => seen.requests).toBe(expected);
    return () => Promise.all(sockets.map((socket) => once(socket.destroy(), "close")));
  };
  return { url, clock, seen, fetch, stall };
}

/** More than sockets hold. */
const longRequest = (compression) => ({ partition: 0, attempts: Array(100).fill("large"), compression });

it.each(["none", "deflate"])(
  "gives 50 fetchers their own bytes, with compression %s",
  async (compression) => {
    const host = await startHost(systemClock);
    expect(await host.fetch(50, compression)).toMatchObject({
      SHUFFLED_MAPS: 100,
      REDUCE_SHUFFLE_BYTES: 1_000_000,
    });
  },
);

it("tells a reducer that it is busy, which then asks again and counts no failure", async () => {
  const host = await startHost();
  const hangUp = await host.stall(REPLIES_AT_ONCE, SHUFFLE_PATH, longRequest("none"));
  const fetched = host.fetch(1);
  await expect.poll(() => host.seen.requests).toBe(REPLIES_AT_ONCE + 1);
  await host.clock.advance(BUSY_AFTER_MS);
  await expect.poll(() => host.seen).toMatchObject({ busy: 1, requests: REPLIES_AT_ONCE + 2 });
  await hangUp();
  expect(await fetched).toMatchObject({ SHUFFLED_MAPS: 2, FAILED_SHUFFLE: 0 });
});

it("does the same to the reader of a part", async () => {
  const host = await startHost();
  const hangUp = await host.stall(REPLIES_AT_ONCE, PART_PATH, { attempt: "part", page: 0 }, 1);
  const reports = [];
  const link = { token, pod: "reader", report: (trouble) => reports.push(trouble) };
  const attempt = { link, counts: zeroCounts(), progress: new ProgressMeter() };
  const piece = { location: { pod: "host", url: host.url }, output: { attempt: "part" } };
  const source = await partOpener(attempt, piece)(2 * MIB);
  const target = Buffer.alloc(MIB);
  const read = source.read(target);
  await expect.poll(() => host.seen.requests).toBe(REPLIES_AT_ONCE + 1);
  await host.clock.advance(BUSY_AFTER_MS);
  await expect.poll(() => host.seen.busy).toBe(1);
  await hangUp();
  expect(target.subarray(0, await read).equals(PART.subarray(2 * MIB))).toBe(true);
  expect([reports, attempt.counts.FAILED_SHUFFLE]).toEqual([[], 0]);
});

it.each([
  ["in mid-request", longRequest("none"), 1],
  ["in mid-reply", longRequest("none"), 0],
  ["in a compressed reply", longRequest("deflate"), 0],
  ["after a request that is refused", { partition: -1 }, 0],
])("loses no buffer to readers that hang up %s, or while they wait", async (_, body, missingBytes) => {
  const host = await startHost();
  const hangUpFirst = await host.stall(REPLIES_AT_ONCE, SHUFFLE_PATH, body, missingBytes);
  const hangUpWaiting = await host.stall(REPLIES_AT_ONCE, SHUFFLE_PATH, body, missingBytes);
  await hangUpWaiting();
  await hangUpFirst();
  await expect.poll(() => host.seen.closed).toBe(2 * REPLIES_AT_ONCE);
  // Only the last buffer is left for the fetcher.
  await host.stall(REPLIES_AT_ONCE - 1, SHUFFLE_PATH, longRequest("none"), 1);
  expect(await host.fetch(1)).toMatchObject({ SHUFFLED_MAPS: 2, FAILED_SHUFFLE: 0 });
});
