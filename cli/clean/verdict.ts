/** Which leftovers may go. Silence proves nothing, since a suspended job writes nothing for weeks. */
import { MIB } from "../../api/limits.ts";
import { OUTPUT_NAMES } from "../../api/names.ts";
import type { JobSpec } from "../../api/spec.ts";
import { isFinished, type Phase } from "../../api/status.ts";
import type { Owner } from "../../platform/owner.ts";
import type { Leftover } from "./survey.ts";

/** `submit` sends files before it creates their job, through a pod that lives for six hours at most. */
const SENDING_MS = 86_400_000;

export interface KnownJob {
  uid: string;
  name: string;
  phase: Phase | undefined;
  spec: JobSpec;
}

/** What a cluster says of one namespace, or why it says nothing. */
export type NamespaceFacts =
  | { namespace: string; installation: string; jobs: KnownJob[]; jobsWithPods: ReadonlySet<string> }
  | { problem: string };

/** All of it must be gathered after the survey, so that it covers every job that the survey met. */
export interface Evidence {
  nowMs: number;
  pidSpace: string;
  isRunning(pid: number): boolean;
  /** Without a name, it is the command's own namespace. */
  namespace(name: string | undefined): NamespaceFacts;
}

export interface Wishes {
  /** The ids of folders whose jobs the user knows to be over. That settles a doubt, and overrules nothing. */
  abandoned: readonly string[];
  historyOlderThanMs: number | undefined;
  checkpointOlderThanMs?: number | undefined;
}

export interface Verdict {
  is: "unneeded" | "needed" | "unknown";
  reason: string;
}

export function judge(
  leftovers: readonly Leftover[],
  evidence: Evidence,
  wishes: Wishes,
): Map<Leftover, Verdict> {
  const staged = new Map<Leftover, Verdict>();
  const keptIds = new Set<string>();
  for (const leftover of leftovers.filter(({ kind }) => kind !== "history" && kind !== "checkpoint")) {
    const verdict = judgeStaged(leftover, evidence);
    const isVouchedFor = verdict.is === "unknown" && wishes.abandoned.includes(leftover.id);
    staged.set(leftover, isVouchedFor ? unneeded("--abandoned names it") : verdict);
    if (verdict.is !== "unneeded" && !isVouchedFor) keptIds.add(leftover.id);
  }
  const judgeHistory = ({ id, writtenAtMs = evidence.nowMs }: Leftover): Verdict => {
    if (keptIds.has(id)) return needed("its job's staging stays");
    const isOld = evidence.nowMs - writtenAtMs >= (wishes.historyOlderThanMs ?? Number.POSITIVE_INFINITY);
    const reason = `it is from ${new Date(writtenAtMs).toISOString()}`;
    return isOld ? unneeded(reason) : needed(reason);
  };
  const busyOutputs = new Set(
    leftovers.filter(({ kind, id }) => kind === "staging" && keptIds.has(id)).map(({ output }) => output),
  );
  const judgeRest = (leftover: Leftover): Verdict => {
    if (leftover.kind === "history") return judgeHistory(leftover);
    if (busyOutputs.has(leftover.output))
      return needed("it is a checkpoint, and a job of its output may be using it");
    return judgeCheckpoint(leftover, evidence, wishes);
  };
  return new Map(leftovers.map((leftover) => [leftover, staged.get(leftover) ?? judgeRest(leftover)]));
}

/** Nothing tells whether a job will be applied again, so a checkpoint goes only on request. */
function judgeCheckpoint(
  { writtenAtMs = 0, sizeBytes = 0 }: Leftover,
  { nowMs }: Evidence,
  wishes: Wishes,
): Verdict {
  const what = `it is a checkpoint of ${(sizeBytes / MIB).toFixed(1)} MiB, last written at ${new Date(writtenAtMs).toISOString()}`;
  if (wishes.checkpointOlderThanMs === undefined)
    return needed(`${what}. To remove it, add --checkpoint-older-than`);
  return nowMs - writtenAtMs >= wishes.checkpointOlderThanMs ? unneeded(what) : needed(what);
}

/** Whether a cluster has to be asked about it. */
export function isForTheCluster({ kind, owner, commit }: Leftover): boolean {
  return (kind === "staging" || kind === "sent") && owner?.launcher !== "local" && commit !== "unfinished";
}

export function namespaceOf({ owner }: Leftover): string | undefined {
  return owner?.launcher === "operator" ? owner.namespace : undefined;
}

export function unfinishedCommit({ output }: Leftover): Verdict {
  const word = /^[\w@%+=:,./-]+$/.test(output) ? output : `'${output.replaceAll("'", "'\\''")}'`;
  return needed(`its commit is decided, but unfinished. To finish it: mapreduce finish ${word}`);
}

function judgeStaged(leftover: Leftover, evidence: Evidence): Verdict {
  const { kind, commit } = leftover;
  if (kind === "foreign") return needed("no MapReduceJob made it");
  if (commit === "unfinished") return unfinishedCommit(leftover);
  const verdict = judgeOwner(leftover, evidence);
  return verdict.is === "unknown" && commit === "whole" ? unneeded("its job's commit is whole") : verdict;
}

function judgeOwner(leftover: Leftover, evidence: Evidence): Verdict {
  const { owner } = leftover;
  if (owner?.launcher === "local") return judgeLocalRun(owner, evidence);
  const facts = evidence.namespace(namespaceOf(leftover));
  if ("problem" in facts) return unknown(`the cluster cannot be asked about its job. ${facts.problem}`);
  return judgeOnCluster(leftover, facts, evidence.nowMs);
}

function judgeLocalRun(owner: Extract<Owner, { launcher: "local" }>, evidence: Evidence): Verdict {
  const run = `the local run of ${owner.job}`;
  if (owner.pidSpace !== evidence.pidSpace)
    return unknown(`${run} began on ${owner.host}, in another machine, container or boot than this one`);
  const pid = owner.pids.find((each) => evidence.isRunning(each));
  return pid === undefined ? unneeded(`${run} has ended`) : needed(`${run} goes on, as process ${pid}`);
}

function judgeOnCluster(
  leftover: Leftover,
  { namespace, installation, jobs, jobsWithPods }: Exclude<NamespaceFacts, { problem: string }>,
  nowMs: number,
): Verdict {
  const { kind, id, owner, writtenAtMs = nowMs } = leftover;
  const users = jobs.filter((job) => isUsedBy(leftover, job));
  const live = users.find(({ phase }) => !isFinished(phase));
  if (live) return needed(`the job ${namespace}/${live.name} is ${live.phase ?? "Queued"}`);
  // An AppMaster that has not yet heard of its job's end may still commit.
  if ([id, ...users.map(({ uid }) => uid)].some((uid) => jobsWithPods.has(uid)))
    return needed("its job is over, but still has pods. Try again in a minute");
  const [ended] = users;
  if (ended) return unneeded(`the job ${namespace}/${ended.name} has ${ended.phase?.toLowerCase()}`);

  // That a job is not here proves its end only if it was here.
  if (owner?.launcher !== "operator")
    return unknown(
      `it names no owner, and no job of the namespace ${namespace} uses it. Try -n with another`,
    );
  const job = `the job ${namespace}/${owner.job}`;
  if (owner.installation !== installation)
    return unknown(`${job} is of another cluster, or of an earlier installation. Try --context with another`);
  if (kind === "sent" && nowMs - writtenAtMs < SENDING_MS)
    return unknown(`${job} does not exist, but its files were sent within a day, and it may yet be created`);
  return unneeded(`${job} no longer exists`);
}

/** Any path of a spec may lead to sent files: an input's, a module's or a side file's. */
function isUsedBy({ kind, id }: Leftover, { uid, spec }: KnownJob): boolean {
  return kind === "sent" ? JSON.stringify(spec).includes(`/${OUTPUT_NAMES.staging}/${id}`) : uid === id;
}

function needed(reason: string): Verdict {
  return { is: "needed", reason };
}

function unneeded(reason: string): Verdict {
  return { is: "unneeded", reason };
}

function unknown(reason: string): Verdict {
  return { is: "unknown", reason };
}
