import { once } from "node:events";
import { createServer } from "node:http";
import { expect, it, onTestFinished } from "vitest";
import { Folder } from "../harness/folder.ts";
import { runPython, succeedInPython } from "../harness/python.ts";
import { wheelsFolder } from "../wheels/wheels.ts";

const wheels = new Folder(wheelsFolder());
const files = { in: "1\n2\n3\n" };

/** An index on loopback, and the variables that make it pip's only one. */
async function index() {
  const downloads = [];
  const server = createServer(({ url }, reply) => {
    const [, kind, name] = url.split("/");
    if (kind === "files") downloads.push(name);
    const links = wheels.names().filter((each) => each.startsWith(`${name}-`));
    if (kind === "files") reply.end(wheels.bytes(name));
    else
      reply
        .setHeader("content-type", "text/html")
        .end(links.map((each) => `<a href="/files/${each}">${each}</a>`).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const env = {
    PIP_INDEX_URL: `http://127.0.0.1:${server.address().port}/simple`,
    PIP_CONFIG_FILE: "/dev/null",
    PIP_EXTRA_INDEX_URL: undefined,
    PIP_FIND_LINKS: undefined,
    XDG_CACHE_HOME: Folder.temporary().path,
  };
  return { env, downloads };
}

it("installs NumPy once for all workers and for the next job, and takes its scalars and arrays", async () => {
  const { env, downloads } = await index();
  const module = `
    import numpy as np

    def map(line, ctx):
        n = np.int32(line)
        day = np.datetime64("2024-01-31T12:00:00", "ns")
        ctx.emit(np.array([n, 0]), [np.__version__, np.float32(n) / 2, np.bool_(n > 1), np.eye(2)[0], np.str_("s"), day])
        ctx.count("sum", n)`;
  const spec = { module: { requirements: ["numpy==2.2.6"] }, map: { splitSize: 2 } };
  for (const _ of ["first", "second"]) {
    const { out, counters } = await succeedInPython(module, spec, { files, env });
    expect(out.lines()[2]).toBe('[3,0]\t["2.2.6",1.5,true,[1,0],"s","2024-01-31T12:00:00.000000"]');
    expect(counters.sum).toBe(6);
  }
  expect(downloads).toHaveLength(1);
});

it("installs from a folder that is a side file, and does not keep that", async () => {
  const { env } = await index();
  const name = wheels.names().find((each) => each.startsWith("six-"));
  const spec = {
    module: { requirements: ["--no-index", "--find-links wheels", "six"] },
    files: [{ path: "wheels" }],
  };
  const module = `
    import six

    def map(line, ctx):
        ctx.emit(six.__version__)`;
  const { out } = await succeedInPython(module, spec, {
    files: { in: "a", [`wheels/${name}`]: wheels.bytes(name) },
    env,
  });
  expect(out.lines()).toEqual(["1.17.0"]);
  expect(new Folder(env.XDG_CACHE_HOME).names()).toEqual([]);
});

it("says what pip said when an install fails, and what to do", async () => {
  const { env } = await index();
  const spec = { module: { requirements: ["numpy==0.0.1"] }, map: { maxAttempts: 1 } };
  const { code, stderr } = await runPython("\ndef map(line, ctx): pass", spec, { files, env });
  expect(code).toBe(1);
  expect(stderr).toMatch(/pip could not install module.requirements.*numpy==0.0.1.*PIP_INDEX_URL/s);
});
