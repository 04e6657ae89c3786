import { expect, it, onTestFinished, vi } from "vitest";
import { GcsStorage } from "../../../storage/gcs/gcs.ts";
import { Outage } from "../../../storage/outage/outage.ts";
import { Folder } from "../../harness/folder.ts";
import { storageSuite } from "../../harness/storage-suite.ts";
import { freeAddress, startFakeGcs } from "./servers.ts";
import { tamperingProxy } from "./tampering-proxy.ts";
import { expectCheckpointToWork, expectOneProcessForAllSplits, expectSameAsOnVolume } from "./whole-job.ts";

const endpoint = await startFakeGcs();
process.env.STORAGE_EMULATOR_HOST = endpoint;
const storage = new GcsStorage();
let places = 0;

async function makePlace() {
  const name = `bucket-${places++}`;
  await fetch(`${endpoint}/storage/v1/b`, { method: "POST", body: JSON.stringify({ name }) });
  await storage.makeFolder(`gs://${name}/place`);
  return { storage, path: `gs://${name}/place` };
}

storageSuite(makePlace, "change", 1000);

it.each([
  ["gives a job the same bytes as a volume, through killed AppMasters", expectSameAsOnVolume],
  ["holds a checkpoint and a table of partitions", expectCheckpointToWork],
  ["runs the maps of one file in one process", expectOneProcessForAllSplits],
])("%s", async (_, check) => {
  await check(await makePlace());
});

it("signs in through a metadata server, as under workload identity, and keeps the words of a refusal", async () => {
  const json = (status, value) => ({
    status,
    headers: { "metadata-flavor": "Google", "content-type": "application/json" },
    body: Buffer.from(JSON.stringify(value)),
  });
  const proxy = await tamperingProxy(endpoint, async ({ url, method, headers }, forward) => {
    if (url.includes("/token")) return json(200, { access_token: "pod", expires_in: 3600 });
    if (url.startsWith("/computeMetadata")) return json(200, "project");
    const mayDo = headers.authorization === "Bearer pod" && method === "GET";
    return mayDo ? forward() : json(403, { error: { message: "No storage.objects.create access." } });
  });
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("GCE_METADATA_HOST", new URL(proxy).host);
  vi.stubEnv("METADATA_SERVER_DETECTION", "assume-present");
  vi.stubEnv("GOOGLE_CLOUD_PROJECT", "project");
  vi.stubEnv("GOOGLE_APPLICATION_CREDENTIALS", "");
  vi.stubEnv("HOME", Folder.temporary().path);
  const { path } = await makePlace();
  await storage.write(`${path}/file`, "text");
  const signedIn = new GcsStorage({ CLOUDSDK_API_ENDPOINT_OVERRIDES_STORAGE: proxy });
  expect(String(await signedIn.read(`${path}/file`))).toBe("text");
  await expect(signedIn.write(`${path}/file`, "")).rejects.toThrow("403 (No storage.objects.create access)");
});

it("names a missing bucket, and waits for a server that is away", async () => {
  await expect(storage.list("gs://absent/a")).rejects.toThrow("Create the bucket");
  const away = new GcsStorage({ STORAGE_EMULATOR_HOST: await freeAddress() });
  await expect(away.list("gs://absent/a")).rejects.toBeInstanceOf(Outage);
});
