export const KIB = 1024;
export const MIB = 1024 * KIB;
export const GIB = 1024 * MIB;

/** Every bound on what a user or a peer can send. docs/limits.md lists them. */
export const LIMITS = {
  inputs: 10_000,
  inputFiles: 1_000_000,
  mapTasks: 1_000_000,
  reduceTasks: 20_000,
  jobTasks: 2_000_000,
  podsPerRole: 5000,
  tasksPerPod: 64,
  steps: 100,
  dependencies: 100,
  backfillJobs: 1000,
  stepNameChars: 40,
  rounds: 10_000,
  broadcastParts: 20_000,
  pathChars: 4096,
  specBytes: 768 * KIB,
  /** What the aliases of a YAML file may stand for, all told. */
  aliasBytes: 1024 * KIB,
  moduleBytes: 64 * MIB,
  requirements: 5000,
  requirementChars: 32 * KIB,
  sideFiles: 256,
  sideFileBytes: 4 * GIB,
  sideFolderEntries: 50_000,
  recordBytes: 256 * MIB,
  columns: 20_000,
  sortElements: 64,
  /** In folders, or left by a command. The task's own part, at the top of the output, is not counted. */
  partsPerTask: 1000,
  partitionFields: 16,
  filesSearchedForColumns: 1000,
  partNameChars: 512,
  concurrency: 10_000,
  batchSize: 100_000,
  callAttempts: 100,
  nestingDepth: 100,
  userCounters: 1000,
  counterNameChars: 128,
  messageChars: 4000,
  attemptLogChars: 4000,
  jobLogChars: 8_000_000,
  hotKeys: 3,
  hotKeyChars: 100,
  shortReportBytes: 512 * KIB,
  requestBytes: 8 * MIB,
} as const;

/** A record of the largest size takes a little more once it is encoded. */
export const MAX_ENCODED_RECORD_BYTES = LIMITS.recordBytes + MIB;

/** A worker or an AppMaster that says nothing for this long is replaced. */
export const SILENCE_MS = 30_000;

/** A job survives this many lost AppMasters. */
export const MAX_APPMASTER_LOSSES = 10;

/** What one task of a planning stage may answer, and how much of that an `inputFormat`'s splits may be. */
export const MAX_ANSWER_BYTES = 6 * MIB;
export const MAX_SPLITS_BYTES = 3 * MIB;
/** A sampled key is cut here, since its start is enough to place it. */
export const MAX_SAMPLED_KEY_BYTES = 512;

/** In one heartbeat, of each kind. */
export const MAX_REPORTED_FETCH_FAILURES = 100;

/** Shortens a text in the middle, since a message has its cause first and its place last. */
export function clip(text: string, maxChars: number = LIMITS.messageChars): string {
  if (text.length <= maxChars) return text;
  const half = Math.floor((maxChars - 3) / 2);
  return `${text.slice(0, half)} … ${text.slice(-half)}`;
}

/** How long a command waits for a storage that is away, where someone is watching and no work is at stake. */
export const WATCHED_OUTAGE_SECONDS = 30;
