/** The guides to their ends, for someone who may edit one namespace and nothing else. */
import { beforeAll, describe, type ExpectStatic, it } from "vitest";
import { Folder } from "../harness/folder.ts";
import { Reader } from "../harness/reader.ts";
import { Namespace } from "./namespace.ts";
import { get, kubectl, PYTHON_IMAGE, testcluster } from "./tools.ts";

const SPOT_LABEL = "karpenter.sh/capacity-type";

const space = new Namespace("guides");
const home = Folder.temporary();
let spotNode: string;

beforeAll(async () => {
  await space.addEditor("reader");
  home.write({ kubeconfig: await space.kubeconfigOf("reader") });
  await testcluster("image-without-node", PYTHON_IMAGE);
  spotNode = (await get("nodes")).items.at(-1).metadata.name;
  await kubectl(["label", "node", spotNode, `${SPOT_LABEL}=spot`]);
  return () => kubectl(["label", "node", spotNode, `${SPOT_LABEL}-`]);
});

/** The cluster can pull nothing, so an image that it has stands in for Python's own. */
function follow(guide: string, expect: ExpectStatic) {
  const run = (script: string, reader: Reader) =>
    reader.run(script.replace("python:3.12", PYTHON_IMAGE), { KUBECONFIG: home.at("kubeconfig") });
  return new Reader(expect, run).follow(guide);
}

describe.concurrent("on a cluster, a reader can follow", () => {
  it("a pipeline", async ({ expect }) => {
    const { printed } = await follow("pipeline", expect);
    expect(printed).toContain("3\t/prices\n2\t/tides\n1\t/boats\n");
  });

  it("Python", async ({ expect }) => {
    const { printed } = await follow("python", expect);
    expect(printed).toContain('{"city":"Bergen","total":80}\n{"city":"Oslo","total":150}\n');
  });

  it("spot nodes", async ({ expect }) => {
    const { printed } = await follow("spot-nodes", expect);
    expect(printed).toMatch(/Phase: +Succeeded/);
    expect(space.data.sub("sums").lines()).toEqual(["even\t250500", "odd\t250000"]);
  });

  it("moving from Hadoop", async ({ expect }) => {
    const { printed } = await follow("from-hadoop", expect);
    expect(printed).toContain("be\t2\nnot\t1\nor\t1\nto\t2\n");
  });
});
