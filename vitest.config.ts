import { defineConfig } from "vitest/config";

const CLUSTER_TESTS = "test/cluster/**/*.test.ts";
const FAULT_TESTS = [
  "test/faults/**/*.test.ts",
  "test/simulator/{checkpoints,pods,schedules,sharing,steps}.test.ts",
];
const KUEUE_TESTS = "test/kueue/*.test.ts";
const INTEROP_TESTS = "test/interop/**/*.test.ts";

const shared = {
  env: {
    AWS_EC2_METADATA_DISABLED: "true",
    // Each of a job's processes would read the certificates as it starts. Only npm may need them.
    NODE_EXTRA_CA_CERTS: "",
    REGISTRY_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS ?? "",
  },
  setupFiles: ["test/harness/seed.ts"],
  // Generous, since a timeout is here to end a hang and not to measure speed.
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 60_000, interval: 100 } },
};

const oneMachine = {
  ...shared,
  globalSetup: ["test/harness/build.ts"],
  maxWorkers: "100%",
  maxConcurrency: 2,
};

const onCluster = {
  ...shared,
  globalSetup: ["test/cluster/install.ts"],
  // There is one cluster, and some tests break it.
  fileParallelism: false,
  sequence: { groupOrder: 1 },
  testTimeout: 420_000,
  expect: { poll: { timeout: 180_000, interval: 500 } },
};

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          ...oneMachine,
          name: "local",
          // No module is mocked, so files can share a process, and what it has loaded and compiled.
          isolate: false,
          include: ["**/*.test.ts"],
          exclude: ["node_modules/**", CLUSTER_TESTS, KUEUE_TESTS, ...FAULT_TESTS, INTEROP_TESTS],
        },
      },
      { test: { ...oneMachine, name: "faults", include: FAULT_TESTS } },
      { test: { ...oneMachine, name: "interop", include: [INTEROP_TESTS], testTimeout: 300_000 } },
      { test: { ...onCluster, name: "cluster", include: [CLUSTER_TESTS] } },
      { test: { ...onCluster, name: "kueue", include: [KUEUE_TESTS] } },
    ],
  },
});
