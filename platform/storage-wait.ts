/**
 * One call's wait for a storage that is away. The deadline is on each call, so a job is not failed because one or
 * another of its many tasks is always being throttled.
 */
export interface StorageWait {
  cause: string;
  waitedMs: number;
}

export function longestOf(waits: Iterable<StorageWait | undefined>): StorageWait | undefined {
  let longest: StorageWait | undefined;
  for (const wait of waits) if (wait && (!longest || wait.waitedMs > longest.waitedMs)) longest = wait;
  return longest;
}
