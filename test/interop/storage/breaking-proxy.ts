import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { onTestFinished } from "vitest";

/** Passes connections on to a port on loopback, and cuts each once its answers have come to so many bytes. */
export async function breakingProxy(port: number, afterBytes: number) {
  const proxy = { address: "", breaks: 0 };
  const server = createServer((client) => {
    const upstream = connect(port, "127.0.0.1");
    let leftBytes = afterBytes;
    client.pipe(upstream);
    upstream.on("data", (bytes: Buffer) => {
      client.write(bytes.subarray(0, leftBytes));
      leftBytes -= bytes.length;
      if (leftBytes > 0) return;
      proxy.breaks++;
      upstream.destroy();
    });
    upstream.on("error", () => {}).on("close", () => client.end());
    client.on("error", () => {}).on("close", () => upstream.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  proxy.address = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return proxy;
}
