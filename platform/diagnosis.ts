/** How `mapreduce run --inspect` and `--profile` reach the processes that run a module. */

/** Holds the port on loopback at which the debugger listens. */
export const INSPECT_VARIABLE = "MAPREDUCE_INSPECT_PORT";
/** Holds a folder, in which each attempt that succeeds leaves a JSON file of `ProfileRow`s. */
export const PROFILE_VARIABLE = "MAPREDUCE_PROFILE_FOLDER";

/** The time of one function: the module's own, or one that it calls. */
export interface ProfileRow {
  name: string;
  /** Such as `job.py:12`. It is empty for a built-in function. */
  place: string;
  selfMs: number;
  /** With all that it calls. */
  totalMs: number;
}
