/** `mapreduce run --inspect`. */
import { once } from "node:events";
import { createServer } from "node:net";
import { JobError, messageOf } from "../../api/job-error.ts";
import { isPython } from "../../api/spec/code.ts";
import type { JobSpec } from "../../api/spec.ts";
import { modulesOf } from "../../api/steps.ts";
import { LOOPBACK } from "../../operator/local/launch.ts";
import { INSPECT_VARIABLE } from "../../platform/diagnosis.ts";

/** A task that stands at a breakpoint is neither slow nor stuck. A second attempt would wait for a debugger anew. */
const PATIENT_ROLE = { tasksPerPod: 1, speculative: false, progressTimeoutSeconds: 0, maxAttempts: 1 };

/** The job must also get one worker, since there is one address. */
export function inspectedSpec(spec: JobSpec, port: number): JobSpec {
  const languages = new Set(modulesOf(spec).map(isPython));
  if (languages.size > 1) {
    const advice = "Write a step's input with --until, and inspect that step's module on it.";
    throw new JobError("InvalidSpec", `--inspect has one debugger, and the job has two languages. ${advice}`);
  }
  return {
    ...withPatientRoles(spec),
    steps: spec.steps?.map(withPatientRoles),
    activeDeadlineSeconds: undefined,
    env: [...(spec.env ?? []), { name: INSPECT_VARIABLE, value: String(port) }],
  };
}

function withPatientRoles<Level extends { map?: object; reduce?: object }>(level: Level): Level {
  return { ...level, map: { ...level.map, ...PATIENT_ROLE }, reduce: { ...level.reduce, ...PATIENT_ROLE } };
}

/** Node's inspector does not fail on a port that is taken, so the job would run on without stopping. */
export async function requireFreePort(port: number): Promise<void> {
  const server = createServer().listen(port, LOOPBACK);
  try {
    await once(server, "listening");
  } catch (error) {
    const advice = "Give another one, as in --inspect=9230.";
    throw new JobError(
      "InvalidSpec",
      `--inspect cannot use the port ${port}: ${messageOf(error)}. ${advice}`,
    );
  }
  await once(server.close(), "close");
}
