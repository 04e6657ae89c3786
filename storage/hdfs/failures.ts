/** What WebHDFS's errors mean for a job. */

import * as z from "zod";
import { AttemptError, codeOf, JobError, messageOf } from "../../api/job-error.ts";
import { isAwayError, isAwayStatus, Outage } from "../outage/outage.ts";
import type { Call } from "./call.ts";

const remoteSchema = z.object({
  RemoteException: z.object({ exception: z.string(), message: z.string().nullish() }),
});

export const MISSING = ["FileNotFoundException", "ParentNotDirectoryException"];
/** Those that trying again cannot mend. */
const ADVICE = new Map([
  ["AccessControlException", "Set HADOOP_USER_NAME, in the job's env, to a user who may."],
  ["DSQuotaExceededException", "Make room, or raise the folder's quota."],
  ["NSQuotaExceededException", "Make room, or raise the folder's quota."],
  ["InvalidPathException", "HDFS allows no colon in a name."],
]);

/** Those of a cluster that is starting, failing over or short of DataNodes. A gateway passes on those of its own sockets. */
const AWAY = [
  "BlockMissingException",
  "ConnectException",
  "ConnectTimeoutException",
  "EOFException",
  "NoRouteToHostException",
  "NotReplicatedYetException",
  "RetriableException",
  "SafeModeException",
  "SocketException",
  "SocketTimeoutException",
];
const NOT_ACTIVE = ["StandbyException", "ObserverRetryOnActiveException"];
const NOT_CONNECTED = ["EAI_AGAIN", "ECONNREFUSED", "EHOSTUNREACH", "ENETUNREACH", "ENOTFOUND"];
/** A DataNode or a gateway may wrap those in a plain IOException, of which only the words tell. */
const AWAY_WORDS =
  /in safe mode|still not started|in startup mode|Failed to find datanode|could only be written to|Could not obtain block/i;

/** The call cannot have taken effect, so another NameNode may be asked at once. */
export class Unheard extends Outage {}
export class Standby extends Unheard {}

/** An exception of HDFS's, which a caller may have expected. */
class RemoteError extends AttemptError {
  readonly exception: string;

  constructor(exception: string, message: string) {
    super(message);
    this.exception = exception;
  }
}

/** For a `catch`: gives undefined in place of these exceptions. */
export function except(...exceptions: string[]): (error: unknown) => undefined {
  return (error) => {
    const remote = error instanceof JobError ? error.cause : error;
    if (!(remote instanceof RemoteError && exceptions.includes(remote.exception))) throw error;
    return undefined;
  };
}

export function refusal(call: Call, origin: string, status: number, body: unknown): Error {
  if (status === 401) {
    const message = `${origin} asks for Kerberos, which is not supported. Copy the data to S3 or a volume.`;
    return new JobError("StorageFailed", `${failed(call)} ${message}`);
  }
  const remote = remoteSchema.safeParse(body).data?.RemoteException;
  if (!remote && isAwayStatus(status))
    return new Outage(`${failed(call)} ${origin} answered ${status}. Check the state of HDFS.`);
  if (!remote) return notWebHdfs(call, origin, status);
  const said = (remote.message ?? "").split("\n")[0]?.replace(/\.$/, "") ?? "";
  // To most operations, HDFS reports a path that leads through a file as a matter of permission.
  const exception = said.includes("is not a directory") ? "ParentNotDirectoryException" : remote.exception;
  const told = `${failed(call)} ${said} (${exception}).`;
  if (NOT_ACTIVE.includes(exception))
    return new Standby(`${told} Name every NameNode, as in webhdfs://HOST1:9870,HOST2:9870/PATH.`);
  const advice = ADVICE.get(exception);
  const error = new RemoteError(exception, `${told} ${advice ?? "Check the path, and the state of HDFS."}`);
  if (AWAY.includes(exception) || (!advice && AWAY_WORDS.test(said))) return new Outage(error.message);
  return advice ? Object.assign(new JobError("StorageFailed", error.message), { cause: error }) : error;
}

export function notWebHdfs(call: Call, origin: string, status: number | undefined): Error {
  const advice = "Name the NameNode's HTTP port, usually 9870, and not its RPC port.";
  return new AttemptError(`${failed(call)} ${origin} answered ${status}, but not as WebHDFS does. ${advice}`);
}

export function unreachable(call: Call, role: string, origin: string, error: unknown): Error {
  const cause = messageOf(error) || codeOf(error);
  const advice = "Check that its HTTP port can be reached by that name from where the job runs.";
  const message = `${failed(call)} the ${role} at ${origin} does not answer (${cause}). ${advice}`;
  if (NOT_CONNECTED.includes(codeOf(error) ?? "")) return new Unheard(message);
  return isAwayError(error) ? new Outage(message) : new AttemptError(message);
}

/** For `{"boolean":false}`, which comes with a status of 200 and no cause. */
export function declined(call: Call): Error {
  const advice = "Check the path, and that HADOOP_USER_NAME may change it.";
  return new AttemptError(`${failed(call)} HDFS declined the ${call.op}, and gave no cause. ${advice}`);
}

function failed({ method, path }: Call): string {
  return `Cannot ${{ GET: "read", PUT: "write", DELETE: "remove" }[method]} ${path}:`;
}
