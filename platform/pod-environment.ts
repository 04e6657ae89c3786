import * as z from "zod";

/** What the operator, or `mapreduce run`, tells each process of a job. */
const schema = z.object({
  controlUrl: z.url(),
  jobName: z.string(),
  jobUid: z.string(),
  token: z.string().min(1),
  epoch: z.coerce.number().int(),
  slot: z.string(),
  podUid: z.string(),
  node: z.string(),
  host: z.string(),
  port: z.coerce.number().int(),
  /** Whether it serves through TLS. Its callers learn that from its URL. */
  encrypted: z.stringbool().optional(),
  scratch: z.string(),
  /** In bytes. Only an AppMaster on a cluster is told. */
  memoryRequest: z.coerce.number().optional(),
  /** Under `mapreduce run`, standard input closes when the command is gone. */
  launcher: z.enum(["operator", "local"]),
  /** Under `mapreduce run --until`, the AppMaster is told the step whose result is the output. */
  until: z.string().optional(),
  /** Under `mapreduce run --sample`, the AppMaster is told how many records of each input the job reads. */
  sampleRecords: z.coerce.number().int().min(1).optional(),
  /** An AppMaster notes in the staging who runs its job: the process of `mapreduce run`, or else a cluster. */
  launcherPid: z.coerce.number().int().optional(),
  installation: z.string().optional(),
  namespace: z.string().optional(),
  /** An AppMaster on a cluster is told what the chart adds to its workers, as `PodSurroundings` in JSON. */
  chartSurroundings: z.string().optional(),
});
export type PodEnvironment = z.infer<typeof schema>;

export const POD_VARIABLES: Readonly<Record<keyof PodEnvironment, string>> = {
  controlUrl: "MAPREDUCE_CONTROL_URL",
  jobName: "MAPREDUCE_JOB_NAME",
  jobUid: "MAPREDUCE_JOB_UID",
  token: "MAPREDUCE_TOKEN",
  epoch: "MAPREDUCE_EPOCH",
  slot: "MAPREDUCE_SLOT",
  podUid: "MAPREDUCE_POD_UID",
  node: "MAPREDUCE_NODE",
  host: "MAPREDUCE_HOST",
  port: "MAPREDUCE_PORT",
  encrypted: "MAPREDUCE_ENCRYPTED",
  scratch: "MAPREDUCE_SCRATCH",
  memoryRequest: "MAPREDUCE_MEMORY_REQUEST",
  launcher: "MAPREDUCE_LAUNCHER",
  until: "MAPREDUCE_UNTIL",
  sampleRecords: "MAPREDUCE_SAMPLE_RECORDS",
  launcherPid: "MAPREDUCE_LAUNCHER_PID",
  installation: "MAPREDUCE_INSTALLATION",
  namespace: "MAPREDUCE_JOB_NAMESPACE",
  chartSurroundings: "MAPREDUCE_CHART_SURROUNDINGS",
};

/** Reads the variables, and removes the token so that no child process inherits it. */
export function takePodEnvironment(): PodEnvironment {
  const values = Object.entries(POD_VARIABLES).map(([field, name]) => [field, process.env[name]]);
  delete process.env[POD_VARIABLES.token];
  return schema.parse(Object.fromEntries(values));
}

export function podVariables(values: Partial<PodEnvironment>): Record<string, string> {
  const given = Object.keys(values) as (keyof PodEnvironment)[];
  const fields = given.filter((field) => values[field] !== undefined);
  return Object.fromEntries(fields.map((field) => [POD_VARIABLES[field], String(values[field])]));
}

/** Resolves when the process is told to stop, or when the command that started it is gone. */
export function untilStopped(environment: PodEnvironment): Promise<"signalled" | "orphaned"> {
  return new Promise((resolve) => {
    process.on("SIGTERM", () => resolve("signalled"));
    if (environment.launcher === "local") process.stdin.on("close", () => resolve("orphaned")).resume();
  });
}
