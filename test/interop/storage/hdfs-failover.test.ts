import { expect, it } from "vitest";
import { HdfsStorage } from "../../../storage/hdfs/hdfs.ts";
import { Outage } from "../../../storage/outage/outage.ts";
import { startNameNodePair } from "./servers.ts";

const { http, activate, kill } = await startNameNodePair();

it("passes over a standby, waits while none is active, and follows a failover", async () => {
  const storage = new HdfsStorage();
  const root = `webhdfs://${http.a},${http.b}`;
  const names = async () => (await storage.list(root)).map(({ name }) => name);
  await activate("b");
  await storage.makeFolder(`${root}/before`);
  await expect(storage.list(`webhdfs://${http.a}/`)).rejects.toThrow("Name every NameNode");
  await kill("b");
  await expect(names()).rejects.toBeInstanceOf(Outage);
  await activate("a");
  await storage.makeFolder(`${root}/later`);
  expect(await names()).toEqual(["before", "later"]);
});
