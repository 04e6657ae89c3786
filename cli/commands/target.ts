import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { OUTPUT_NAMES } from "../../api/names.ts";
import type { ClusterOptions } from "../kube/connect.ts";
import { KIND_PREFIX } from "../kube/jobs.ts";

/** Whether an argument is a path, and not a job. A project's folder often has its job's name, and is no output. */
export function isPath(target: string, { namespace, context }: ClusterOptions): boolean {
  if (KIND_PREFIX.test(target)) return false;
  if (/[/*?]|^\./.test(target)) return true;
  if (namespace ?? context ?? !existsSync(target)) return false;
  return (
    statSync(target).isFile() || Object.values(OUTPUT_NAMES).some((name) => existsSync(join(target, name)))
  );
}
