/** Real servers on loopback, each for the tests of one file. */
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { promisify } from "node:util";
import { afterAll, vi } from "vitest";
import { Folder } from "../../harness/folder.ts";
import { HADOOP_JARS, MINIO } from "../tools.ts";

export const run = promisify(execFile);

const servers: ChildProcess[] = [];
let said = "";
afterAll(async () => {
  await Promise.all(servers.map((server) => server.kill("SIGKILL") && once(server, "exit")));
});

/** In memory where that can be had, since a server waits for its disk at every write. */
function dataFolder() {
  return Folder.temporary({}, existsSync("/dev/shm") ? "/dev/shm" : undefined);
}

function serve(program: string, args: string[], env: Record<string, string> = {}) {
  const server = spawn(program, args, { env: { ...process.env, ...env } });
  for (const stream of [server.stdout, server.stderr])
    stream.on("data", (text) => {
      said = `${said}${text}`.slice(-4000);
    });
  servers.push(server);
}

function untilUp(url: string, isUp: (body: string) => boolean = () => true) {
  const check = async () => {
    const response = await fetch(url).catch(() => undefined);
    if (!response?.ok || !isUp(await response.text())) throw new Error(`${url} is not up:\n${said}`);
  };
  return vi.waitFor(check, { timeout: 100_000, interval: 200 });
}

export async function freeAddress() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return `127.0.0.1:${port}`;
}

export const ROOT_USER = { AWS_ACCESS_KEY_ID: "test-access", AWS_SECRET_ACCESS_KEY: "test-secret" };

/** Returns its endpoint. */
export async function startMinio() {
  const [folder, address] = [dataFolder(), await freeAddress()];
  serve(MINIO, ["server", folder.at("data"), "--quiet", "--address", address], {
    MINIO_ROOT_USER: ROOT_USER.AWS_ACCESS_KEY_ID,
    MINIO_ROOT_PASSWORD: ROOT_USER.AWS_SECRET_ACCESS_KEY,
    MINIO_UPDATE: "off",
    MINIO_BROWSER: "off",
    HOME: folder.path,
  });
  await untilUp(`http://${address}/minio/health/cluster`);
  return `http://${address}`;
}

export const HDFS_PAGE_LENGTH = 20;

/** A NameNode and a DataNode, with blocks of 1 MiB. Returns the NameNode's addresses. */
export async function startHdfs() {
  const folder = dataFolder();
  const [rpc, http] = [await freeAddress(), await freeAddress()];
  const settings = {
    "fs.defaultFS": `hdfs://${rpc}`,
    "hadoop.tmp.dir": folder.at("data"),
    "dfs.namenode.http-address": http,
    "dfs.datanode.address": "127.0.0.1:0",
    "dfs.datanode.http.address": "127.0.0.1:0",
    "dfs.datanode.ipc.address": "127.0.0.1:0",
    "dfs.datanode.hostname": "localhost",
    "dfs.replication": 1,
    "dfs.blocksize": 2 ** 20,
    "dfs.ls.limit": HDFS_PAGE_LENGTH,
    // The rest only saves time.
    "dfs.client.block.write.locateFollowingBlock.initial.delay.ms": 5,
    "dfs.client.block.write.locateFollowingBlock.retries": 12,
    "dfs.namenode.edits.noeditlogchannelflush": true,
    "dfs.namenode.redundancy.considerLoad": false,
  };
  const properties = Object.entries(settings).map(
    ([name, value]) => `<property><name>${name}</name><value>${value}</value></property>`,
  );
  const site = `<configuration>${properties.join("")}</configuration>`;
  folder.write({ "core-site.xml": site, "hdfs-site.xml": site });
  for (const name of ["hdfs", "datanode", "static"])
    mkdirSync(folder.at("webapps", name), { recursive: true });

  const java = (main: string) => [
    ...["-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", `-Djava.io.tmpdir=${folder.path}`],
    ...["--add-opens", "java.base/java.lang=ALL-UNNAMED", "-cp", `${folder.path}:${HADOOP_JARS}`],
    `org.apache.hadoop.hdfs.server.${main}`,
  ];
  await run("java", [...java("namenode.NameNode"), "-format", "-force", "-nonInteractive"]);
  serve("java", java("namenode.NameNode"));
  serve("java", java("datanode.DataNode"));
  await untilUp(`http://${http}/jmx?qry=Hadoop:service=NameNode,name=FSNamesystemState`, (body) =>
    /"CapacityRemaining" : [1-9]/.test(body),
  );
  return { rpc, http };
}
