import { describe, expect, it, onTestFinished, vi } from "vitest";
import { HdfsStorage } from "../../../storage/hdfs/hdfs.ts";
import { storageSuite } from "../../harness/storage-suite.ts";
import { expectToOutlast } from "./outage.ts";
import { freeAddress, HDFS_PAGE_LENGTH, startHdfs } from "./servers.ts";
import { tamperingProxy } from "./tampering-proxy.ts";
import {
  expectCheckpointToWork,
  expectHadoopCommandsToWork,
  expectOneProcessForAllSplits,
  expectSameAsOnVolume,
} from "./whole-job.ts";

const { http, rpc, setSafeMode, startHttpFs } = await startHdfs();
const storage = new HdfsStorage();
let places = 0;

async function makePlace(server = http) {
  const path = `webhdfs://${server}/${places++}`;
  await storage.makeFolder(path);
  return { storage, path };
}

storageSuite(makePlace, "change", HDFS_PAGE_LENGTH);

describe("through HttpFS", async () => {
  const gateway = await startHttpFs();
  storageSuite(() => makePlace(gateway), "change", HDFS_PAGE_LENGTH);
  it("gives a job the same bytes as a volume", async () => {
    await expectSameAsOnVolume(await makePlace(gateway));
  });
});

it("outlasts the NameNode's safe mode", async () => {
  const away = { begin: () => setSafeMode("enter"), end: () => setSafeMode("leave") };
  await expectToOutlast(await makePlace(), away, /in safe mode/);
});

it("gives a job the same bytes as a volume, through killed AppMasters", async () => {
  const counters = await expectSameAsOnVolume(await makePlace());
  expect(counters).toMatchObject({ "Launched map tasks": 5, "Data-local map tasks": 5 });
});

it("holds a checkpoint and a table of partitions", async () => {
  await expectCheckpointToWork(await makePlace());
});

it("runs the maps of one file in one process", async () => {
  await expectOneProcessForAllSplits(await makePlace());
});

it("is reached by Hadoop's commands", () =>
  expectHadoopCommandsToWork(["-D", `fs.defaultFS=webhdfs://${http}`], `hdfs://${rpc}`));

it("names the cause of a failure, and the next step", async () => {
  const { path } = await makePlace();
  await expect(storage.makeFolder(`${path}/a:b`)).rejects.toThrow("no colon in a name");
  await expect(storage.stat(`webhdfs://${rpc}/`)).rejects.toThrow("not its RPC port");
  await expect(storage.stat(`webhdfs://${await freeAddress()}/`)).rejects.toThrow(
    /NameNode .*ECONNREFUSED.*Check/,
  );
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("HADOOP_USER_NAME", "guest");
  await expect(storage.write(`${path}/a`, "")).rejects.toThrow(
    /Permission denied: user=guest.*Set HADOOP_USER_NAME/,
  );
});

it("excludes a DataNode that has failed, in a way that the NameNode heeds, unless it has no other", async () => {
  const dead = await freeAddress();
  const asked = [];
  const proxy = await tamperingProxy(`http://${http}`, async ({ url }, forward) => {
    const answer = await forward();
    asked.push([new URL(url, "http://proxy").searchParams.get("excludedatanodes"), answer.status === 200]);
    const Location = `http://${dead.replace("127.0.0.1", "localhost")}/`;
    return asked.length > 1
      ? answer
      : { status: 200, headers: {}, body: Buffer.from(JSON.stringify({ Location })) };
  });
  const { path } = await makePlace();
  await storage.write(`${path}/file`, "text");
  const read = () => storage.read(`${path}/file`.replace(http, new URL(proxy).host));
  await expect(read()).rejects.toThrow("the DataNode at");
  expect(String(await read())).toBe("text");
  expect(asked).toEqual([
    [null, true],
    ["localhost,127.0.0.1", false],
    [null, true],
  ]);
});
