/** The operator's own client and mirror, against the real API server behind a proxy that can misbehave. */
import { once } from "node:events";
import { createServer } from "node:http";
import { request } from "node:https";
import { KubeConfig } from "@kubernetes/client-node";
import { pino } from "pino";
import { expect, it, onTestFinished } from "vitest";
import { KubeClient } from "../../platform/kube/client.ts";
import { Informer } from "../../platform/kube/informer.ts";
import { Namespace } from "./namespace.ts";

const space = new Namespace("client");
const configMap = (name) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name, labels: { a: "b" } } });

/** `intercept` may answer a request itself, and says whether it did. */
async function clientThrough(intercept) {
  const [real, tls] = [new KubeConfig(), {}];
  real.loadFromDefault();
  await real.applyToHTTPSOptions(tls);
  const proxy = createServer((incoming, response) => {
    if (intercept(incoming, response)) return;
    const outgoing = request(real.getCurrentCluster().server + incoming.url, tls, (reply) => {
      reply.on("error", () => response.destroy()).pipe(response.writeHead(reply.statusCode, reply.headers));
    });
    response.on("close", () => outgoing.destroy());
    outgoing.on("error", () => response.destroy()).end();
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  const config = new KubeConfig();
  const server = `http://127.0.0.1:${proxy.address().port}`;
  config.loadFromClusterAndUser({ name: "proxy", server, skipTLSVerify: true }, { name: "nobody" });
  return { client: new KubeClient(config, () => {}), proxy };
}

it("waits out 429s", async () => {
  let refusals = 2;
  const { client } = await clientThrough(
    (_, response) => refusals-- > 0 && response.writeHead(429, { "retry-after": "1" }).end("{}"),
  );
  const { metadata } = await client.call({ method: "GET", path: `/api/v1/namespaces/${space.name}` });
  expect([metadata.name, refusals]).toEqual([space.name, -1]);
});

it("learns what it missed while its watch was throttled, and then expired", async () => {
  await space.apply(configMap("stays"), configMap("goes"));
  let trouble = "none";
  const { client, proxy } = await clientThrough(({ url }, response) => {
    const gone = {
      type: "ERROR",
      object: { kind: "Status", code: 410, message: "too old resource version" },
    };
    if (trouble === "throttled") return response.writeHead(429).end("{}");
    // Only a new list gives a version from which the server will watch again.
    if (!url.includes("watch=true")) trouble = "none";
    return trouble === "expired" && response.end(`${JSON.stringify(gone)}\n`);
  });
  const names = new Map();
  const onChange = (uid, item) => (item ? names.set(uid, item.metadata.name) : names.delete(uid));
  const setup = { path: `/api/v1/namespaces/${space.name}/configmaps`, labelSelector: "a=b", onChange };
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  await new Informer(client, setup, pino({ level: "silent" })).start(stop.signal);
  const seen = () => [...names.values()].sort();
  expect(seen()).toEqual(["goes", "stays"]);

  trouble = "throttled";
  proxy.closeAllConnections();
  await space.kubectl(["delete", "configmap", "goes"]);
  await space.apply(configMap("missed"));
  trouble = "expired";
  await expect.poll(seen).toEqual(["missed", "stays"]);
  await space.apply(configMap("watched"));
  await expect.poll(seen).toEqual(["missed", "stays", "watched"]);
});
