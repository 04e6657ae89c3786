import { type CounterRow, isBuiltInGroup } from "../../api/counters.ts";
import { permanent } from "../../api/job-error.ts";
import { LIMITS } from "../../api/limits.ts";

/** What one attempt counts with `ctx.count`. */
export class UserCounters {
  readonly #groups = new Map<string, Map<string, CounterRow>>();
  readonly rows: CounterRow[] = [];

  add(group: string, name: string, amount: number): void {
    if (!Number.isFinite(amount)) {
      throw new TypeError(
        `the amount for the counter "${name}" must be a finite number, not ${String(amount)}`,
      );
    }
    const row = this.#groups.get(group)?.get(name) ?? this.#create(group, name);
    if (!Number.isFinite(row[2] + amount)) throw new RangeError(`the counter "${name}" has overflowed`);
    row[2] += amount;
  }

  #create(group: string, name: string): CounterRow {
    for (const text of [group, name]) {
      if (typeof text === "string" && text.length > 0 && text.length <= LIMITS.counterNameChars) continue;
      throw permanent(
        new TypeError(
          `a counter's name and group must be strings of 1 to ${LIMITS.counterNameChars} characters`,
        ),
      );
    }
    if (isBuiltInGroup(group))
      throw permanent(new TypeError(`the counter group "${group}" is the framework's; choose another`));
    if (this.rows.length === LIMITS.userCounters) {
      throw permanent(
        new RangeError(`a job may have ${LIMITS.userCounters} counters. To count by key, emit the key.`),
      );
    }
    const row: CounterRow = [group, name, 0];
    this.#groups.set(group, (this.#groups.get(group) ?? new Map<string, CounterRow>()).set(name, row));
    this.rows.push(row);
    return row;
  }
}
