/** Gathers the properties from Hadoop's XML files and from the command line. */
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { userInfo } from "node:os";
import { join } from "node:path";
import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { messageOf } from "../../../api/job-error.ts";
import { type Arguments, refusal, splitPair } from "./arguments.ts";
import { type Environment, Properties, type Property } from "./properties.ts";

const SITE_PROPERTY = /^fs\.(defaultFS|s3a\..*(endpoint|region|path\.style\.access|ssl\.enabled))$/;

export async function loadProperties(
  args: Arguments,
  env: Environment,
  own: Property[] = [],
): Promise<Properties> {
  const files = await Promise.all(args.all("conf", "additionalconfspec").map(readConfiguration));
  const user: Property = ["user.name", env.HADOOP_USER_NAME || loginName(env)];
  const site = await siteFileSystem(env.HADOOP_CONF_DIR);
  return new Properties([user, ...site, ...files.flat(), ...givenProperties(args), ...own], env);
}

function givenProperties(args: Arguments): Property[] {
  const pairs = args
    .all("D", "jobconf")
    .map(splitPair)
    .filter((pair) => pair !== undefined);
  return [...args.all("fs", "dfs").map((uri): Property => ["fs.defaultFS", uri]), ...pairs];
}

/** The rest of a site's settings describes a Hadoop cluster, and not the job. */
async function siteFileSystem(folder: string | undefined): Promise<Property[]> {
  const path = folder && join(folder, "core-site.xml");
  if (!path || !existsSync(path)) return [];
  const { all } = new Properties(await readConfiguration(path), process.env);
  return all.filter(([name]) => SITE_PROPERTY.test(name));
}

async function readConfiguration(path: string): Promise<Property[]> {
  try {
    const { root } = parseXml(new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path)));
    if (root?.name !== "configuration") throw new Error("its top element is not <configuration>");
    return propertiesIn(root);
  } catch (error) {
    throw refusal(`The configuration ${path} cannot be read: ${messageOf(error)}`);
  }
}

function propertiesIn(element: XmlElement): Property[] {
  if (/(^|:)include$/.test(element.name)) throw new Error("it includes another file. Give each with -conf.");
  const children = element.children.filter((child) => child instanceof XmlElement);
  if (element.name !== "property") return children.flatMap(propertiesIn);
  const textOf = (field: string): string | undefined =>
    children.find((child) => child.name === field)?.text ?? element.attributes[field];
  const name = textOf("name");
  const value = textOf("value");
  return name && value ? [[name, value]] : [];
}

/** In a container, the user often has a number and no name. */
function loginName(env: Environment): string {
  try {
    return userInfo().username;
  } catch {
    return env.USER ?? "nobody";
  }
}
