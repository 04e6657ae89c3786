import { existsSync, readdirSync, readFileSync } from "node:fs";
import { killGroup } from "../../platform/process-group.ts";

/** A child's own value of this variable is inherited by all that it starts. */
export const TREE_VARIABLE = "MAPREDUCE_PROCESS_TREE";
const MAX_ROUNDS = 10;
/** Taken before a module can change it. */
const ownMark = process.env[TREE_VARIABLE] ?? "";

/** Kills a child's group and, on Linux, also what has left it, as `setsid`, `timeout` and daemons do. */
export function killTree(leaderPid: number | undefined, mark: string): void {
  const killed = new Set([process.pid, leaderPid]);
  // Until none is new, since one may have forked meanwhile.
  for (let before = 0, round = 0; before < killed.size && round < MAX_ROUNDS; round++) {
    before = killed.size;
    for (const pid of marked(`${TREE_VARIABLE}=${mark}\0`)) {
      if (!killed.has(pid)) unlessGone(() => process.kill(pid, "SIGKILL"));
      killed.add(pid);
    }
  }
  killGroup(leaderPid);
}

/** For a child whose supervisor is gone. */
export function killOwnTree(): void {
  killTree(process.pid, ownMark);
}

function marked(entry: string): number[] {
  const pids = (existsSync("/proc") ? readdirSync("/proc") : []).map(Number).filter(Number.isInteger);
  return pids.filter((pid) => unlessGone(() => readFileSync(`/proc/${pid}/environ`).includes(entry)));
}

/** A process may end at any moment, and another user's cannot be read. */
function unlessGone(act: () => boolean): boolean {
  try {
    return act();
  } catch {
    return false;
  }
}
