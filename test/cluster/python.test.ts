import { cpSync } from "node:fs";
import { expect, it } from "vitest";
import { dedent } from "../harness/python.ts";
import { wheelsFolder } from "../wheels/wheels.ts";
import { Namespace } from "./namespace.ts";
import { PYTHON_IMAGE, testcluster } from "./tools.ts";

const space = new Namespace("python");

const MODULE = dedent(`
  import os, pathlib, shutil, time
  import numpy as np

  assert shutil.which("node") is None and not os.access("/", os.W_OK)

  class squares:
      def map(self, line, ctx):
          ctx.emit(int(line) % 3, np.int64(line) ** 2)

      def combine(self, a, b):
          return a + b

  class halves:
      def setup(self, ctx):
          while not pathlib.Path("/data/gate").exists():
              time.sleep(0.1)

      def map(self, pair, ctx):
          ctx.emit(pair["key"], np.array([pair["value"], 1]) / 2)`);

it("runs steps with NumPy in the chart's image for Python, which has no Node, through the loss of a pod", async () => {
  await testcluster("image-without-node", PYTHON_IMAGE);
  cpSync(wheelsFolder(), space.data.at("wheels"), { recursive: true });
  space.data.write({ in: "1\n2\n3\n4\n5\n6\n", "job.py": MODULE });
  const env = {
    PYTHONPATH: "/data/wheels/pip-25.1.1-py3-none-any.whl",
    PIP_NO_INDEX: "1",
    PIP_FIND_LINKS: "/data/wheels",
  };
  const job = await space.submit("steps", {
    module: { path: "/data/job.py", requirements: ["numpy==2.2.6"] },
    env: Object.entries(env).map(([name, value]) => ({ name, value })),
    map: { splitSize: 4, maxPods: 1, tasksPerPod: 2, maxAttempts: 1 },
    reduce: { tasks: 1, maxPods: 1, maxAttempts: 1 },
    steps: [{ name: "squares" }, { name: "halves" }],
  });
  await expect.poll(job.status).toMatchObject({ step: { name: "halves" }, map: { running: 2 } });
  const workers = [...(await job.livePods("map")), ...(await job.livePods("reduce"))];
  expect(new Set(workers.map(({ spec }) => spec.containers[0].image))).toEqual(new Set([PYTHON_IMAGE]));
  // The pod that has run both steps has two slots.
  const logs = await Promise.all(
    workers.map(({ metadata }) => space.kubectl(["logs", metadata.name]).catch(String)),
  );
  expect(Math.max(...logs.map((log) => log.split("Installing module.requirements").length - 1))).toBe(1);

  await space.kubectl(["delete", "pod", ...workers.map(({ metadata }) => metadata.name), "--now"]);
  space.data.write({ gate: "" });
  await job.succeeded();
  expect(job.out.lines()).toEqual(["0\t[22.5,0.5]", "1\t[8.5,0.5]", "2\t[14.5,0.5]"]);
});
