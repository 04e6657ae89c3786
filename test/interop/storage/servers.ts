/** Real servers on loopback, each for the tests of one file. */

import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { userInfo } from "node:os";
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

/** Returns its endpoint, and makes its root user the only credentials of this process and its children. */
export async function startMinio() {
  const [folder, address] = [dataFolder(), await freeAddress()];
  serve(MINIO, ["server", folder.at("data"), "--quiet", "--address", address], {
    MINIO_ROOT_USER: ROOT_USER.AWS_ACCESS_KEY_ID,
    MINIO_ROOT_PASSWORD: ROOT_USER.AWS_SECRET_ACCESS_KEY,
    MINIO_UPDATE: "off",
    MINIO_BROWSER: "off",
    HOME: folder.path,
  });
  for (const name of Object.keys(process.env)) if (name.startsWith("AWS_")) delete process.env[name];
  Object.assign(process.env, ROOT_USER, {
    AWS_CONFIG_FILE: "/dev/null",
    AWS_SHARED_CREDENTIALS_FILE: "/dev/null",
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: "true",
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
    [`hadoop.proxyuser.${userInfo().username}.hosts`]: "*",
    [`hadoop.proxyuser.${userInfo().username}.groups`]: "*",
    [`hadoop.proxyuser.${userInfo().username}.users`]: "*",
    // The rest only saves time.
    "dfs.client.block.write.locateFollowingBlock.initial.delay.ms": 5,
    "dfs.client.block.write.locateFollowingBlock.retries": 12,
    "dfs.namenode.edits.noeditlogchannelflush": true,
    "dfs.namenode.redundancy.considerLoad": false,
  };
  folder.write({ "core-site.xml": siteOf(settings), "hdfs-site.xml": siteOf(settings) });
  for (const name of ["hdfs", "datanode", "static"])
    mkdirSync(folder.at("webapps", name), { recursive: true });

  const java = (main: string) => [
    ...["-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", `-Djava.io.tmpdir=${folder.path}`],
    ...["--add-opens", "java.base/java.lang=ALL-UNNAMED", "-cp", `${folder.path}:${HADOOP_JARS}`],
    `org.apache.hadoop.${main}`,
  ];
  await run("java", [...java("hdfs.server.namenode.NameNode"), "-format", "-force", "-nonInteractive"]);
  serve("java", java("hdfs.server.namenode.NameNode"));
  serve("java", java("hdfs.server.datanode.DataNode"));
  await untilUp(`http://${http}/jmx?qry=Hadoop:service=NameNode,name=FSNamesystemState`, (body) =>
    /"CapacityRemaining" : [1-9]/.test(body),
  );

  const setSafeMode = (mode: "enter" | "leave") =>
    run("java", [...java("hdfs.tools.DFSAdmin"), "-safemode", mode]);
  const startHttpFs = async () => {
    const address = await freeAddress();
    const [hostname, port] = address.split(":");
    folder.write({
      "httpfs-site.xml": siteOf({ "httpfs.http.hostname": hostname, "httpfs.http.port": port }),
    });
    const places = ["home", "config", "log", "temp"].map((name) => `-Dhttpfs.${name}.dir=${folder.path}`);
    serve("java", [...places, ...java("fs.http.server.HttpFSServerWebServer")]);
    await untilUp(`http://${address}/webhdfs/v1/?op=GETFILESTATUS&user.name=${userInfo().username}`);
    return address;
  };
  return { rpc, http, setSafeMode, startHttpFs };
}

function siteOf(settings: object) {
  const properties = Object.entries(settings).map(
    ([name, value]) => `<property><name>${name}</name><value>${value}</value></property>`,
  );
  return `<configuration>${properties.join("")}</configuration>`;
}
