/** The package as users get it, outside the checkout. npm takes its packages from the registry that it is set to. */
import { execFile } from "node:child_process";
import { cpSync, existsSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, it } from "vitest";
import { Folder } from "../harness/folder.ts";

const source = Folder.temporary();
const env = {
  ...process.env,
  NODE_EXTRA_CA_CERTS: process.env.REGISTRY_CA_CERTS,
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  npm_config_fund: "false",
};

async function sh(folder: string, script: string) {
  return (await promisify(execFile)("sh", ["-ec", script], { cwd: folder, env, maxBuffer: 2 ** 26 })).stdout;
}

beforeAll(async () => {
  const names = (await sh(".", "git ls-files -z --cached --others --exclude-standard ':!test'")).split("\0");
  for (const name of names.filter((each) => existsSync(each))) cpSync(name, source.at(name));
  await sh(
    source.path,
    "git init -q && git add -A && git -c user.name=test -c user.email=test@example.org commit -qm source",
  );
});

/** Installs it into a new project, and runs a module that needs bundling. */
async function installAndRun(from: string) {
  const project = Folder.temporary({
    "package.json": "{}",
    "twice.ts": "export const twice = (text: string): string => text + text;",
    "job.ts": 'import { twice } from "./twice.ts";\nexport const map = (line, ctx) => ctx.emit(twice(line));',
    in: "b\na\n",
  });
  await sh(
    project.path,
    `npm install '${from}' && node_modules/.bin/mapreduce run job.ts --input in --output out`,
  );
  return { project, output: await sh(project.path, "node_modules/.bin/kubectl-mapreduce cat out") };
}

describe.concurrent("the package", () => {
  it("runs a job when installed from a git URL", async ({ expect }) => {
    expect((await installAndRun(`git+file://${source.path}`)).output).toBe("aa\nbb\n");
  });

  it("runs a job when installed from npm pack, and starts a project whose types and test hold", async ({
    expect,
  }) => {
    symlinkSync(resolve("node_modules"), source.at("node_modules"));
    const tarball = (await sh(source.path, "npm pack --silent")).trim().split("\n").at(-1);
    const { project, output } = await installAndRun(source.at(tarball));
    expect(output).toBe("aa\nbb\n");
    const shipped = (name) => project.text(`node_modules/mapreduce-operator/${name}`);
    expect(shipped("LICENSE")).toBe(source.text("LICENSE"));
    expect(shipped("dist/THIRD-PARTY-NOTICES.txt")).toMatch(/^==== zod \d/m);
    expect(JSON.parse(shipped("dist/sbom.cdx.json")).components.map(({ name }) => name)).toContain("zod");
    const starter = Folder.temporary().path;
    await sh(project.path, `node_modules/.bin/mapreduce init '${starter}'`);
    expect(await sh(starter, "npm install && npm run typecheck && npm test")).toMatch(/pass 1\n.* fail 0/);
  });
});
