import { describe, expect, it } from "vitest";
import { buildPod } from "./build-pod.ts";
import { problemWith } from "./check-job.ts";

const onClaim = {
  input: [{ path: "/data/in" }],
  output: { path: "/data/out" },
  volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data" } }],
  volumeMounts: [{ name: "data", mountPath: "/data" }],
};

function podOf(
  spec,
  role = "map",
  { step = 0, podTemplate = {}, avoidNodes = [], preferredHost = undefined } = {},
) {
  const job = {
    uid: "0123456789",
    name: "job",
    namespace: "team",
    spec: { ...onClaim, ...spec },
    status: {},
  };
  const settings = { image: "runtime:1", controlUrl: "http://operator", podTemplate };
  return buildPod(
    job,
    { name: `${role}-1-0`, role, step, preferredHost },
    { settings, signingKey: "key", avoidNodes },
  );
}

const withMain = (main, pod = {}) => ({ spec: { ...pod, containers: [{ name: "main", ...main }] } });

describe("a pod", () => {
  it.each([
    [{}, "map", "true"],
    [{ reduce: { tasks: 0 } }, "map", undefined],
    [{ checkpoint: {} }, "reduce", undefined],
    [{ checkpoint: {} }, "appmaster", "true"],
    [
      { podTemplate: { metadata: { annotations: { "karpenter.sh/do-not-disrupt": "false" } } } },
      "map",
      "false",
    ],
  ])("is kept from Karpenter where its loss would cost finished work: %j, %s", (spec, role, expected) => {
    expect(podOf(spec, role).metadata.annotations?.["karpenter.sh/do-not-disrupt"]).toBe(expected);
  });

  it("asks its node for the scratch space that lies there", () => {
    const asked = (scratch, role) =>
      podOf({ scratch }, role).spec.containers[0].resources.requests["ephemeral-storage"];
    expect(asked({ size: "5Gi" }, "map")).toBe("5Gi");
    expect(asked({ size: "5Gi", storageClassName: "fast" }, "map")).toBeUndefined();
    expect(asked({ size: "5Gi" }, "appmaster")).toBeUndefined();
  });

  it("takes the chart's template, then the job's, then the role's", () => {
    const layer = (name, ...others) => ({
      metadata: { labels: { winner: name, [name]: "yes" } },
      ...withMain({ env: ["ALL", ...others].map((variable) => ({ name: variable, value: name })) }),
    });
    const spec = { podTemplate: layer("job", "TWO"), map: { podTemplate: layer("role") } };
    const pod = podOf(spec, "map", { podTemplate: layer("chart", "TWO", "ONE") });
    expect(pod.metadata.labels).toMatchObject({ winner: "role", chart: "yes", job: "yes", role: "yes" });
    const env = Object.fromEntries(pod.spec.containers[0].env.map(({ name, value }) => [name, value]));
    expect(env).toMatchObject({ ALL: "role", TWO: "job", ONE: "chart" });
    expect(podOf(spec, "reduce").metadata.labels.winner).toBe("job");
  });

  it("keeps the operator's labels, command and token, whatever a template says", () => {
    const main = { command: ["sh"], args: ["operator"], env: [{ name: "MAPREDUCE_TOKEN", value: "mine" }] };
    const podTemplate = { metadata: { labels: { "mapreduce.dev/role": "appmaster" } }, ...withMain(main) };
    const pod = podOf({ podTemplate });
    const [{ command, args, env }] = pod.spec.containers;
    expect([pod.metadata.labels["mapreduce.dev/role"], command, args]).toEqual([
      "map",
      undefined,
      ["worker"],
    ]);
    expect(env.filter(({ name }) => name === "MAPREDUCE_TOKEN")).toEqual([
      { name: "MAPREDUCE_TOKEN", valueFrom: { secretKeyRef: { name: expect.any(String), key: "worker" } } },
    ]);
  });

  it("gets an API token only if the job names a service account", () => {
    expect(podOf({}).spec.automountServiceAccountToken).toBe(false);
    expect(podOf({ serviceAccountName: "reader" }).spec.automountServiceAccountToken).toBe(true);
  });

  it("has no default request above a limit", () => {
    const [main] = podOf({ map: { resources: { limits: { memory: "256Mi" } } } }).spec.containers;
    expect(main.resources).toEqual({ limits: { memory: "256Mi" }, requests: { cpu: "500m" } });
  });

  it("gives the AppMaster alone its own resources, and tells it its request", () => {
    const spec = { appMaster: { resources: { requests: { memory: "1Gi" } } } };
    const [main] = podOf(spec, "appmaster").spec.containers;
    expect(main.resources).toEqual({ requests: { cpu: "100m", memory: "1Gi" } });
    expect(main.env).toContainEqual({
      name: "MAPREDUCE_MEMORY_REQUEST",
      valueFrom: { resourceFieldRef: { resource: "requests.memory" } },
    });
    expect(podOf(spec, "map").spec.containers[0].resources.requests.memory).toBe("512Mi");
  });

  it("lets a template remove a default with null", () => {
    const pod = podOf({ podTemplate: { spec: { securityContext: { fsGroup: null } } } });
    expect(pod.spec.securityContext).not.toHaveProperty("fsGroup");
    expect(pod.spec.securityContext.runAsUser).toBe(1000);
  });

  it("keeps off an avoided node under each of the job's own node terms", () => {
    const nodeSelectorTerms = [{ matchExpressions: ["a"] }, { matchExpressions: ["b"] }];
    const affinity = {
      nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } },
    };
    const pod = podOf({ podTemplate: { spec: { affinity } } }, "map", { avoidNodes: ["bad"] });
    const matchFields = [{ key: "metadata.name", operator: "NotIn", values: ["bad"] }];
    expect(pod.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution).toEqual({
      nodeSelectorTerms: nodeSelectorTerms.map((term) => ({ ...term, matchFields })),
    });
  });

  it("prefers the machine with its data, by either name, beside the job's own wishes", () => {
    const preferred = (preferredHost) => {
      const nodeAffinity = { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1 }] };
      const { spec } = podOf({ podTemplate: { spec: { affinity: { nodeAffinity } } } }, "map", {
        preferredHost,
      });
      return spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution.map(
        ({ preference }) => (preference?.matchFields ?? preference?.matchExpressions)?.[0].values,
      );
    };
    expect(preferred("DN1.example")).toEqual([undefined, ["dn1.example"], ["dn1"], ["dn1.example", "dn1"]]);
    for (const host of [undefined, "no such_name", "a..b"]) expect(preferred(host)).toEqual([undefined]);
  });
});

describe("in a job of steps", () => {
  const memory = (amount) => ({ resources: { limits: { memory: amount } } });
  const mainOf = (spec, role, step) => podOf(spec, role, { step }).spec.containers[0];

  it("a worker has its step's settings, merged over the job's", () => {
    const steps = [{ name: "a" }, { name: "b", image: "step", map: memory("2Gi") }];
    const spec = { image: "job", map: memory("1Gi"), reduce: memory("3Gi"), steps };
    expect(mainOf(spec, "map", 0)).toMatchObject({ image: "job", ...memory("1Gi") });
    expect(mainOf(spec, "map", 1)).toMatchObject({ image: "step", ...memory("2Gi") });
    expect(mainOf(spec, "reduce", 1)).toMatchObject({ image: "step", ...memory("3Gi") });
  });

  it("a step's image wins over the job's templates, and loses to the step's own", () => {
    const podTemplate = withMain({ image: "job's template" });
    const reduce = { podTemplate: withMain({ image: "step's template" }) };
    const spec = { podTemplate, map: { podTemplate }, steps: [{ name: "a", image: "step", reduce }] };
    expect([mainOf(spec, "map", 0).image, mainOf(spec, "reduce", 0).image]).toEqual([
      "step",
      "step's template",
    ]);
  });

  it("the AppMaster alone mounts the ConfigMap of each module", () => {
    const moduleIn = (name) => ({ configMap: { name } });
    const spec = {
      module: moduleIn("shared"),
      steps: [{ name: "a" }, { name: "b", module: moduleIn("own") }],
    };
    const configMapsOf = (role) => {
      const { volumes, containers } = podOf(spec, role).spec;
      const pathOf = (name) => containers[0].volumeMounts.find((mount) => mount.name === name).mountPath;
      return volumes.flatMap(({ name, configMap }) => (configMap ? [[configMap.name, pathOf(name)]] : []));
    };
    expect(configMapsOf("map")).toEqual([]);
    expect(configMapsOf("appmaster")).toEqual([
      ["shared", "/var/run/mapreduce/module"],
      ["own", "/var/run/mapreduce/steps/1"],
    ]);
  });
});

describe("before any pod is made", () => {
  const readOnly = {
    podTemplate: withMain({ volumeMounts: [{ name: "data", mountPath: "/data", readOnly: true }] }),
  };

  it("maps that cannot write the output pass only in a job without steps", () => {
    expect(problemWith({ ...onClaim, map: readOnly }, {})).toBeUndefined();
    const steps = [{ name: "a" }, { name: "b", map: readOnly }, { name: "c" }];
    expect(problemWith({ ...onClaim, steps }, {})).toContain("read-only");
  });

  it("a job on a claim passes", () => {
    expect(problemWith(onClaim, {})).toBeUndefined();
  });

  it.each([
    [{ output: { path: "/tmp/out" } }, "would vanish"],
    [{ output: { path: "/database/out" } }, "is not on a volume"],
    [{ output: { path: "/data/../out" } }, "is not on a volume"],
    [{ volumes: [{ name: "data", emptyDir: {} }] }, "would vanish"],
    [{ volumeMounts: [{ name: "data", mountPath: "/data", readOnly: true }] }, "read-only"],
    [{ input: [{ path: "books" }] }, "is relative"],
    [{ files: [{ path: "words.txt" }] }, "words.txt is relative"],
    [{ steps: [{ name: "a", module: { path: "a.ts" } }] }, "a.ts is relative"],
    [{ steps: [{ name: "a" }, { name: "b", reduce: { podTemplate: { odd: 1 } } }] }, "odd: unknown field"],
    [{ podTemplate: { nodeSelector: {} } }, "podTemplate.nodeSelector: unknown field"],
  ])("%j is refused", (change, message) => {
    expect(problemWith({ ...onClaim, ...change }, {})).toContain(message);
  });
});
