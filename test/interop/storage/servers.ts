/** Real servers on loopback, each for the tests of one file. */

import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { userInfo } from "node:os";
import { promisify } from "node:util";
import { afterAll, vi } from "vitest";
import { Folder } from "../../harness/folder.ts";
import { AZURITE, FAKE_GCS, HADOOP_JARS, MINIO } from "../tools.ts";

export const run = promisify(execFile);

const servers: ChildProcess[] = [];
let said = "";
afterAll(async () => {
  await Promise.all(servers.map((server) => server.kill("SIGKILL") && once(server, "exit")));
});

/** In memory where that can be had, since a server waits for its disk at every write. */
export function dataFolder() {
  return Folder.temporary({}, existsSync("/dev/shm") ? "/dev/shm" : undefined);
}

export function serve(program: string, args: string[], env: Record<string, string> = {}) {
  const server = spawn(program, args, { env: { ...process.env, ...env } });
  for (const stream of [server.stdout, server.stderr])
    stream.on("data", (text) => {
      said = `${said}${text}`.slice(-4000);
    });
  servers.push(server);
  return server;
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

export const KMS_KEY = "test-key";
export const ROOT_USER = { AWS_ACCESS_KEY_ID: "test-access", AWS_SECRET_ACCESS_KEY: "test-secret" };

/** Returns its endpoint, and makes its root user the only credentials of this process and its children. */
export async function startMinio() {
  const [folder, address] = [dataFolder(), await freeAddress()];
  serve(MINIO, ["server", folder.at("data"), "--quiet", "--address", address], {
    MINIO_ROOT_USER: ROOT_USER.AWS_ACCESS_KEY_ID,
    MINIO_ROOT_PASSWORD: ROOT_USER.AWS_SECRET_ACCESS_KEY,
    MINIO_KMS_SECRET_KEY: `${KMS_KEY}:${Buffer.alloc(32).toString("base64")}`,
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

/** Returns the variables that lead to it. */
export async function startAzurite() {
  const address = await freeAddress();
  const [account, key] = ["tests", btoa("test-secret")];
  const flags = ["--inMemoryPersistence", "--silent", "--skipApiVersionCheck", "--disableTelemetry"];
  serve(
    process.execPath,
    [AZURITE, "--blobHost", "127.0.0.1", "--blobPort", address.split(":")[1], ...flags],
    {
      AZURITE_ACCOUNTS: `${account}:${key}`,
    },
  );
  await vi.waitFor(() => fetch(`http://${address}`), { timeout: 100_000, interval: 200 });
  return {
    AZURE_STORAGE_ACCOUNT: account,
    AZURE_STORAGE_KEY: key,
    AZURE_STORAGE_SERVICE_ENDPOINT: `http://${address}/${account}`,
  };
}

/** Returns its endpoint. */
export async function startFakeGcs() {
  const address = await freeAddress();
  const flags = ["-scheme", "http", "-backend", "memory", "-log-level", "error", "-data", dataFolder().path];
  serve(FAKE_GCS, ["-host", "127.0.0.1", "-port", address.split(":")[1], ...flags]);
  await untilUp(`http://${address}/storage/v1/b`);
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
  makeWebApps(folder);

  const java = (main: string) => javaArguments(folder, main);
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

/** Two NameNodes that share their edits, both in standby, and no DataNode. */
export async function startNameNodePair() {
  const folder = dataFolder();
  const http = { a: await freeAddress(), b: await freeAddress() };
  const settings = {
    "fs.defaultFS": "hdfs://pair",
    "dfs.nameservices": "pair",
    "dfs.ha.namenodes.pair": "a,b",
    "dfs.namenode.shared.edits.dir": `file://${folder.at("edits")}`,
  };
  for (const id of ["a", "b"]) {
    settings[`dfs.namenode.rpc-address.pair.${id}`] = await freeAddress();
    settings[`dfs.namenode.http-address.pair.${id}`] = http[id];
    settings[`dfs.namenode.name.dir.pair.${id}`] = folder.at(id);
  }
  folder.write({ "core-site.xml": siteOf(settings), "hdfs-site.xml": siteOf(settings) });
  makeWebApps(folder);
  const nameNode = (id) => [
    ...javaArguments(folder, "hdfs.server.namenode.NameNode"),
    "-D",
    `dfs.ha.namenode.id=${id}`,
  ];
  await run("java", [...nameNode("a"), "-format", "-force", "-nonInteractive"]);
  cpSync(folder.at("a"), folder.at("b"), { recursive: true });
  const processes = { a: serve("java", nameNode("a")), b: serve("java", nameNode("b")) };
  for (const address of Object.values(http))
    await untilUp(`http://${address}/jmx?qry=Hadoop:service=NameNode,name=NameNodeStatus`, (body) =>
      body.includes("standby"),
    );
  const activate = (id) =>
    run("java", [
      ...javaArguments(folder, "hdfs.tools.DFSHAAdmin"),
      "-transitionToActive",
      "--forceactive",
      id,
    ]);
  return { http, activate, kill: (id) => processes[id].kill("SIGKILL") && once(processes[id], "exit") };
}

function makeWebApps(folder: Folder) {
  for (const name of ["hdfs", "datanode", "static"])
    mkdirSync(folder.at("webapps", name), { recursive: true });
}

function javaArguments(folder: Folder, main: string) {
  return [
    ...["-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", `-Djava.io.tmpdir=${folder.path}`],
    ...["--add-opens", "java.base/java.lang=ALL-UNNAMED", "-cp", `${folder.path}:${HADOOP_JARS}`],
    `org.apache.hadoop.${main}`,
  ];
}

function siteOf(settings: object) {
  const properties = Object.entries(settings).map(
    ([name, value]) => `<property><name>${name}</name><value>${value}</value></property>`,
  );
  return `<configuration>${properties.join("")}</configuration>`;
}
