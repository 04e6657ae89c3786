/** Jobs of many small objects, on a server that answers at once and on one that takes its time. */
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { API_VERSION, KIND } from "../api/names.ts";
import { mapAtOnce } from "../platform/concurrency.ts";
import { type Contender, ENTRY_FILE } from "./contenders.ts";
import { withMinio } from "./growth/minio.ts";
import { median } from "./measure.ts";
import { runOnce, type Setting } from "./race.ts";
import { moduleOf } from "./work.ts";

const DELAY_MS = 40;
const OBJECTS = 1000;
const FOLDERS = 200;

/** The state of the proxy. Both runs go through that, so that its own cost is in both. */
interface Delay {
  delayMs: number;
  requests: number;
}

export async function latency({ runs, folder }: Setting): Promise<void> {
  await withMinio(folder, async ({ root, endpoint, put }) => {
    const numbers = (count: number): number[] => [...Array(count).keys()];
    await mapAtOnce(numbers(OBJECTS), (number) => put(`small/${number}`, `word ${number}\n`.repeat(1000)));
    await put("folders", numbers(FOLDERS).join("\n"));
    const proxy: Delay = { delayMs: 0, requests: 0 };
    const server = delaying(endpoint, proxy);
    await once(server.listen(0, "127.0.0.1"), "listening");
    const s3 = { endpoint: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
    let outputs = 0;
    const jobOf = (input: string, spec: object): Contender => ({
      name: input,
      command: (place) => {
        const paths = {
          input: [{ path: `${root}/${input}`, s3 }],
          output: { path: `${root}/out-${outputs++}`, s3 },
        };
        writeFileSync(
          `${place}.json`,
          JSON.stringify({ apiVersion: API_VERSION, kind: KIND, spec: { ...paths, ...spec } }),
        );
        return [process.execPath, ENTRY_FILE, "run", `${place}.json`];
      },
    });
    const works = {
      [`${OBJECTS} small objects in`]: jobOf("small", { module: moduleOf("word-count") }),
      [`${FOLDERS} folders out`]: jobOf("folders", { module: moduleOf("folders"), reduce: { tasks: 0 } }),
    };
    console.log(
      `| Work | Time with ${DELAY_MS} ms over that with none | With none (s) | Requests |\n|---|---|---|---|`,
    );
    for (const [title, job] of Object.entries(works))
      console.log(`| ${title} | ${await compare(job, proxy, runs, folder)} |`);
    server.close().closeAllConnections();
  });
}

async function compare(job: Contender, proxy: Delay, runs: number, folder: string): Promise<string> {
  const secondsWith = async (delayMs: number): Promise<number> => {
    Object.assign(proxy, { delayMs, requests: 0 });
    return (await runOnce(job, folder, undefined)).seconds;
  };
  const rounds: { quick: number; slow: number }[] = [];
  for (let round = 0; round < runs; round++)
    rounds.push({ quick: await secondsWith(0), slow: await secondsWith(DELAY_MS) });
  const ratio = median(rounds.map(({ quick, slow }) => slow / quick));
  return `${ratio.toFixed(2)} | ${median(rounds.map(({ quick }) => quick)).toFixed(2)} | ${proxy.requests}`;
}

function delaying(upstream: string, proxy: Delay): ReturnType<typeof createServer> {
  return createServer(async (asked, reply) => {
    proxy.requests++;
    if (proxy.delayMs > 0) await sleep(proxy.delayMs);
    const { url: path, method, headers } = asked;
    const outgoing = request(upstream, { path, method, headers }, (answer) =>
      answer.pipe(reply.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    asked.pipe(outgoing.on("error", () => reply.destroy()));
  });
}
