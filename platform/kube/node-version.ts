import { JobError } from "../../api/job-error.ts";

const MAJOR = 22;
const MINOR = 19;

/** Call it before loading `@kubernetes/client-node`, which fails obscurely on an older Node. */
export function requireNodeForKubernetes(what: string): void {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major > MAJOR || (major === MAJOR && minor >= MINOR)) return;
  const message = `${what} needs Node ${MAJOR}.${MINOR} or later, and this is ${process.version}.`;
  throw new JobError("InvalidSpec", message);
}
