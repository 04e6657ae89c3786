/** The order in which `mapreduce run` takes the jobs of one file. */
import { JobError } from "../../api/job-error.ts";

export interface OrderedJob {
  name: string;
  after: readonly string[];
}

/** Each comes after those that it names, and otherwise in the file's order. A mistake is found before any job runs. */
export function inOrder<Job extends OrderedJob>(jobs: readonly Job[]): Job[] {
  const names = new Set<string>();
  for (const { name } of jobs) {
    if (names.has(name))
      throw new JobError("InvalidSpec", `Two jobs are named ${name}. Give each a metadata.name of its own.`);
    names.add(name);
  }
  for (const { name, after } of jobs) {
    const missing = after.find((each) => !names.has(each));
    if (missing === undefined) continue;
    const advice = "Put that job into the same file, or take it out of spec.after.";
    throw new JobError(
      "DependencyFailed",
      `The job ${name} must run after ${missing}, which is not there. ${advice}`,
    );
  }
  const ordered = new Map<string, Job>();
  while (ordered.size < jobs.length) {
    const left = jobs.filter(({ name }) => !ordered.has(name));
    const next = left.find(({ after }) => after.every((name) => ordered.has(name)));
    if (!next) {
      const stuck = left.map(({ name }) => name).join(", ");
      throw new JobError(
        "DependencyFailed",
        `Among ${stuck}, jobs wait for each other. Take one out of spec.after.`,
      );
    }
    ordered.set(next.name, next);
  }
  return [...ordered.values()];
}
