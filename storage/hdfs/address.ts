import { JobError } from "../../api/job-error.ts";

const DEFAULT_PORTS = { http: 9870, https: 9871 };
const NAME_NODE = /^([\w.-]+|\[[\da-f:]+\])(?::(\d{1,5}))?$/i;

/** The NameNodes' URLs, and the path on them. A path is `webhdfs://HOST:PORT[,HOST:PORT…]/PATH`, taken as it is written. */
export function addressOf(path: string): { origins: string[]; inside: string } {
  const [, isSecure, authority = "", inside = "/"] = /^(s?)webhdfs:\/\/([^/]*)(\/.*)?$/is.exec(path) ?? [];
  const protocol = isSecure ? "https" : "http";
  const origins = authority.split(",").map((nameNode) => {
    const [, host, port = DEFAULT_PORTS[protocol]] = NAME_NODE.exec(nameNode) ?? [];
    if (host) return `${protocol}://${host}:${port}`;
    // Without the path, which may hold a password.
    throw new JobError("InvalidSpec", "An HDFS path names no NameNode. Write webhdfs://HOST:PORT/PATH.");
  });
  return { origins, inside: inside.replace(/\/+/g, "/").replace(/(.)\/$/, "$1") };
}
