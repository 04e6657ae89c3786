import type { Role } from "../../../api/names.ts";
import { CounterTotals } from "./counter-totals.ts";
import { DurationTally } from "./duration-tally.ts";
import { History } from "./history.ts";

class RoleTally {
  launched = 0;
  failed = 0;
  killed = 0;
  millis = 0;
  readonly durations = new DurationTally();
}

/** What the job has to tell of itself, over all of its steps. */
export class Tally {
  readonly counters = new CounterTotals();
  readonly roles: Record<Role, RoleTally> = { map: new RoleTally(), reduce: new RoleTally() };
  readonly history = new History();
  readonly warnings = new Set<string>();
  /** For each step, what its maps have noticed in any round. */
  readonly observations = new Map<string | undefined, Set<string>>();
  abandonedMaps = 0;
  /** Whether its own folder holds any. Those of reused tasks lie with the job that ran them. */
  hasSavedBadRecords = false;
  /** Undefined unless some map's data is known to lie on a machine. */
  localLaunches: number | undefined;
  /** Why some result could not be put into the checkpoint. */
  uploadProblem: string | undefined;
  lastFailure: string | undefined;
}
