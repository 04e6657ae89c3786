/** Lays out a folder as tools expect a Hadoop installation. Nothing outside it changes, so it hides no real one. */
import { existsSync } from "node:fs";
import { mkdir, readFile, realpath, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { messageOf } from "../../api/job-error.ts";
import { Arguments, refusal } from "./streaming/arguments.ts";

const MARK = "# The hadoop stand-in of mapreduce-operator.";
const EMPTY_ZIP = Buffer.from("PK\x05\x06".padEnd(22, "\0"), "latin1");

export async function install([folder, ...words]: readonly string[]): Promise<number> {
  if (!folder || folder.startsWith("-")) throw refusal("Name a folder: mapreduce hadoop install FOLDER");
  const home = resolve(folder);
  const program = join(home, "bin/hadoop");
  const site = join(home, "etc/hadoop/core-site.xml");
  const jar = join(home, "share/hadoop/tools/lib/hadoop-streaming.jar");
  const uri = new Arguments(words).first("fs");
  const isOurs = (await readFile(program, "utf8").catch(() => "")).includes(MARK);
  const taken = isOurs ? undefined : [program, site, jar].find((path) => existsSync(path));
  if (taken) throw refusal(`${taken} exists, and is not the stand-in's. Choose another folder.`);

  const command = [process.execPath, await realpath(process.argv[1] ?? ""), "hadoop"];
  const script = [
    "#!/bin/sh",
    MARK,
    `[ -n "$HADOOP_CONF_DIR" ] || export HADOOP_CONF_DIR=${quoted(dirname(site))}`,
    `exec ${command.map(quoted).join(" ")} "$@"\n`,
  ];
  await place(program, script.join("\n"), 0o755);
  await place(jar, EMPTY_ZIP);
  if (uri || !existsSync(site)) await place(site, siteXml(uri ?? `file://${join(home, "hdfs")}`));
  console.log(
    `# To use the stand-in:\nexport HADOOP_HOME=${quoted(home)}\nexport PATH="$HADOOP_HOME/bin:$PATH"`,
  );
  return 0;
}

async function place(path: string, content: string | Buffer, mode?: number): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content, { mode });
  } catch (error) {
    throw refusal(`${path} cannot be written: ${messageOf(error)}. Choose another folder.`);
  }
}

function quoted(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

function siteXml(uri: string): string {
  const value = uri.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);
  const property = `<property><name>fs.defaultFS</name><value>${value}</value></property>`;
  return `<configuration>\n  ${property}\n</configuration>\n`;
}
