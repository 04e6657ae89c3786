/** Each folder of an output's staging says who uses it, so that `mapreduce clean` knows whom to ask. */
import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import * as z from "zod";
import type { PodEnvironment } from "./pod-environment.ts";

export const OWNER_FILE = "owner.json";

export const ownerSchema = z.discriminatedUnion("launcher", [
  z.object({
    version: z.literal(1),
    launcher: z.literal("operator"),
    job: z.string(),
    namespace: z.string().regex(/^[a-z0-9-]+$/),
    /** Tells clusters apart. It is the uid of the chart's ClusterRole that every user may read. */
    installation: z.string(),
  }),
  z.object({
    version: z.literal(1),
    launcher: z.literal("local"),
    job: z.string(),
    host: z.string(),
    pidSpace: z.string(),
    /** The command's and the AppMaster's, which goes on for a moment if the command is killed. */
    pids: z.array(z.int().min(1)).min(1),
  }),
]);
export type Owner = z.infer<typeof ownerSchema>;

/** For an AppMaster. An operator of an earlier release tells it too little. */
export function ownerFrom(environment: PodEnvironment): Owner | undefined {
  const { jobName: job, namespace, installation, launcher, launcherPid } = environment;
  if (launcher === "local" && launcherPid !== undefined) {
    const pids = [launcherPid, process.pid];
    return { version: 1, launcher: "local", job, host: hostname(), pidSpace: pidSpace(), pids };
  }
  if (namespace === undefined || installation === undefined) return undefined;
  return { version: 1, launcher: "operator", job, namespace, installation };
}

/** Names the processes that can see each other's ids. Cloned machines and containers may share a host name. */
export function pidSpace(): string {
  if (process.platform !== "linux") return hostname();
  const boot = readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim();
  return `${boot} ${readlinkSync("/proc/self/ns/pid")}`;
}
