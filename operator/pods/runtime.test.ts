import { describe, expect, it } from "vitest";
import { readPod } from "../kube/read-pod.ts";
import { buildPod } from "./build-pod.ts";

function podOf(spec, role = "map", status = {}) {
  const paths = { input: [{ path: "/data/in" }], output: { path: "/data/out" } };
  const job = { uid: "0123456789", name: "job", namespace: "team", spec: { ...paths, ...spec }, status };
  const settings = { image: "runtime:2", imagePullPolicy: "Never", controlUrl: "http://op", podTemplate: {} };
  return buildPod(
    job,
    { name: `${role}-1-0`, role, step: 0 },
    { settings, signingKey: "key", avoidNodes: [] },
  );
}

const imagesOf = ({ spec }) => [...(spec.initContainers ?? []), ...spec.containers].map(({ image }) => image);
const withMain = (main, pod = {}) => ({ spec: { ...pod, containers: [{ name: "main", ...main }] } });
const image = "python:3.12";

describe("a job's own image", () => {
  it("is for workers, which bring the runtime that the job started with", () => {
    const status = { runtime: { image: "runtime:1" } };
    expect(imagesOf(podOf({ image }, "map", status))).toEqual(["runtime:1", image]);
    expect(imagesOf(podOf({ image }, "appmaster", status))).toEqual(["runtime:1"]);
    expect(imagesOf(podOf({}))).toEqual(["runtime:2"]);
    expect(imagesOf(podOf({ image: "runtime:2" }))).toEqual(["runtime:2"]);
  });

  it("may come from a template, for each role", () => {
    const podTemplate = withMain({ image: "job" }, { initContainers: [{ name: "own", image: "own" }] });
    const spec = { image, podTemplate, reduce: { podTemplate: withMain({ image: "role" }) } };
    expect(["appmaster", "map", "reduce"].map((role) => imagesOf(podOf(spec, role)))).toEqual([
      ["own", "runtime:2"],
      ["runtime:2", "own", "job"],
      ["runtime:2", "own", "role"],
    ]);
  });

  it("starts from the volume that the init container fills, with no variable added", () => {
    const { initContainers, containers, volumes } = podOf({ image }).spec;
    const [[installer], [main]] = [initContainers, containers];
    const [mount] = installer.volumeMounts;
    expect(installer.args).toEqual(["install-runtime", mount.mountPath]);
    expect(volumes).toContainEqual({ name: mount.name, emptyDir: {} });
    expect(main.volumeMounts).toContainEqual({ ...mount, readOnly: true });
    expect(main.command.filter((word) => !word.startsWith(mount.mountPath))).toEqual(["--library-path"]);
    expect(main.env).toEqual(podOf({}).spec.containers[0].env);
    expect([installer.imagePullPolicy, main.imagePullPolicy]).toEqual(["Never", undefined]);
  });

  it("gives the init container the resources and the restrictions of main", () => {
    const [installer] = podOf({ image, map: { resources: { limits: { memory: "1Gi" } } } }).spec
      .initContainers;
    expect(installer.resources).toEqual({ limits: { memory: "1Gi" }, requests: { cpu: "500m" } });
    expect(installer.securityContext).toEqual({
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ["ALL"] },
    });
  });
});

describe("a pod with a job's own image", () => {
  const ended = (message, more = {}) => {
    const times = { startedAt: "2025-01-01T00:00:00Z", finishedAt: "2025-01-01T00:00:01Z" };
    return { terminated: { reason: "Error", exitCode: 1, message, ...times, ...more } };
  };
  const DONE = { terminated: { reason: "Completed", exitCode: 0 } };
  const NOT_YET = { waiting: { reason: "PodInitializing" } };

  function stateOf(installer, main) {
    const status = {
      phase: main.waiting && installer === DONE ? "Pending" : "Failed",
      startTime: "2025-01-01T00:00:00Z",
      initContainerStatuses: [{ name: "mapreduce-runtime", image: "runtime:2", state: installer }],
      containerStatuses: [{ name: "main", image, state: main }],
    };
    return readPod({ ...podOf({ image }), status }, 0).state;
  }

  it.each([
    [
      DONE,
      { waiting: { reason: "ErrImagePull", message: "not found" } },
      /not found. Check the image's name/,
    ],
    [DONE, { waiting: { reason: "ErrImagePull", message: "no match for platform" } }, /kubernetes.io\/arch/],
    [ended("exec /bin/node: exec format error"), NOT_YET, /operator's image runtime:2.*kubernetes.io\/arch/],
    [ended("", { reason: "OOMKilled", exitCode: 137 }), NOT_YET, /Raise its resources.limits.memory/],
    [
      DONE,
      ended("exec: permission denied", { reason: "StartError" }),
      /python:3.12: exec: permission denied/,
    ],
    [DONE, ended("--odd is not allowed", { exitCode: 9 }), /--odd is not allowed.*NODE_OPTIONS/],
  ])("has a fault that says what to do (%#)", (installer, main, message) => {
    const cause = main.waiting?.reason === "ErrImagePull" ? "Image" : "Runtime";
    expect(stateOf(installer, main)).toEqual({
      is: "waiting",
      obstacle: { kind: "Fault", cause, message: expect.stringMatching(message) },
    });
  });

  it.each([
    [ended("ENOSPC: no space left on device"), NOT_YET],
    [DONE, ended("context deadline exceeded", { reason: "StartError" })],
    [DONE, ended("", { exitCode: 137 })],
    [DONE, ended('{"level":30,"msg":"attempt started"}')],
    [DONE, ended("a crash", { finishedAt: "2025-01-01T00:10:00Z" })],
  ])("is lost, and so replaced, when its image is not to blame (%#)", (installer, main) => {
    expect(stateOf(installer, main).is).toBe("dead");
  });
});
