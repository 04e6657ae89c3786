import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:https";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { expect, it, onTestFinished } from "vitest";
import { Folder } from "../../test/harness/folder.ts";
import { tokenOfIdentity } from "../control/encryption.ts";
import { post } from "./client.ts";
import { listen } from "./server.ts";
import { appMasterTokenOf, workerTokenOf } from "./tokens.ts";

const call = async (url: string, token: string) =>
  text(await post({ url, token, body: {}, timeoutMs: 10_000 }));

it("serves only those who have the token that they claim", async () => {
  const answer = (request, response) => response.send(request.socket.getProtocol());
  const { url, close } = await listen(answer, 0, "127.0.0.1", (identity) => tokenOfIdentity("key", identity));
  onTestFinished(close);
  const as = (identity: string, token: string) => call(url.replace("//", `//${identity}@`), token);
  const [appMaster, worker] = [appMasterTokenOf("key", "a"), workerTokenOf(appMasterTokenOf("key", "a"))];
  expect([await as("appmaster.a", appMaster), await as("worker.a", worker)]).toEqual(["TLSv1.3", "TLSv1.3"]);
  for (const identity of ["appmaster.a", "worker.b", "replica.", "stranger"])
    await expect(as(identity, worker), identity).rejects.toThrow();
  await expect(call(url.replace("https", "http"), worker)).rejects.toThrow();
});

it("sends nothing to a server that offers a trusted certificate in place of the key", async () => {
  const folder = Folder.temporary();
  const request = "req -x509 -newkey ed25519 -nodes -subj /CN=127.0.0.1 -keyout key -out cert";
  execFileSync("openssl", request.split(" "), { cwd: folder.path, stdio: "ignore" });
  const server = createServer({ key: folder.text("key"), cert: folder.text("cert") }, (_, response) =>
    response.end(),
  );
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const details = {
    url: `https://127.0.0.1:${server.address().port}`,
    token: "a",
    body: {},
    timeoutMs: 10_000,
  };
  const script = `import("./platform/transport/client.ts").then(({ post }) => post(${JSON.stringify(details)}))`;
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: folder.at("cert"), NODE_TLS_REJECT_UNAUTHORIZED: "0" };
  const calling = promisify(execFile)(process.execPath, ["--import", "tsx", "-e", script], { env });
  await expect(calling).rejects.toThrow("self-signed certificate");
});
