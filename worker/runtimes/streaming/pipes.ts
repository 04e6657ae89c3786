import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, constants, existsSync, openSync } from "node:fs";
import { Socket } from "node:net";
import type { Readable, Writable } from "node:stream";

export interface Pipes {
  /** The command's ends, as `spawn` takes them. */
  theirs: number[];
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
}

const HELD = [3, 4, 5];
/** Holds three pipes, prints its process id, and waits for its own input to end. */
const HOLDER = `exec 6<&0; : | { exec 3<&0; : | { exec 4<&0; : | {
  exec 5<&0; read pid rest </proc/self/stat; echo $pid; read rest <&6
}; }; }`;

/**
 * Node gives a child sockets, on which Linux cannot open /dev/stdin or /dev/stderr, as many scripts do. It cannot make
 * pipes either, so a shell does, and their ends are opened through /proc. Undefined where there is no shell or /proc.
 */
export async function makePipes(): Promise<Pipes | undefined> {
  if (!existsSync("/proc/self/stat") || !existsSync("/bin/sh")) return undefined;
  const holder = spawn("/bin/sh", ["-c", HOLDER], { stdio: ["pipe", "pipe", "ignore"], env: {} });
  await once(holder, "spawn");
  const closed = once(holder, "close");
  const [pid] = await Promise.race([once(holder.stdout, "data"), closed]);
  const ends = (flags: number): number[] =>
    HELD.map((fd) => openSync(`/proc/${Number(pid)}/fd/${fd}`, flags));
  const [inRead = -1, outRead, errRead] = ends(constants.O_RDONLY);
  const [inWrite, outWrite = -1, errWrite = -1] = ends(constants.O_WRONLY);
  holder.stdin.end();
  await closed;
  return {
    theirs: [inRead, outWrite, errWrite],
    stdin: new Socket({ fd: inWrite, readable: false }),
    stdout: new Socket({ fd: outRead, writable: false }),
    stderr: new Socket({ fd: errRead, writable: false }),
  };
}

/** Once the command has them, or neither side would ever see the other's end. */
export function letGo({ theirs }: Pipes): void {
  for (const fd of theirs) closeSync(fd);
}
