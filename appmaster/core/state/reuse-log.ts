import type { Role } from "../../../api/names.ts";
import type { MissCause, Reuse } from "../../../api/reuse.ts";
import { parseResultName } from "../../../platform/protocol/result-names.ts";
import type { Stage, Task } from "./model.ts";

/** What the job has had from its checkpoint, and what it has put there. */
export class ReuseLog {
  /** The names of the results that it has used or made. */
  readonly results = new Set<string>();
  /** Of the results that were there at the start. */
  readonly #prefixes = new Set<string>();
  readonly #stages = new Set<string>();
  /** One for each step and role. */
  readonly #rows = new Map<string, Reuse>();

  constructor(names: Iterable<string>) {
    for (const name of names) {
      const parsed = parseResultName(name);
      if (!parsed) continue;
      this.#prefixes.add(parsed.prefix);
      this.#stages.add(parsed.stage);
    }
  }

  get rows(): Reuse[] {
    return [...this.#rows.values()].map((row) =>
      row.reused < row.tasks ? { ...row } : { ...row, cause: undefined },
    );
  }

  reusedOf(role: Role): number {
    return this.rows.filter((row) => row.role === role).reduce((sum, { reused }) => sum + reused, 0);
  }

  mayHave(prefix: string): boolean {
    return this.#prefixes.has(prefix);
  }

  begin(stage: Stage, prefix: string): void {
    const { place, role } = stage.spec;
    if (place.kind !== role) return;
    const known = this.#rowOf(stage);
    const row = known ?? { step: place.step, role, tasks: 0, reused: 0 };
    // A loop's cause is that of the first round which could not be reused whole.
    if (row.reused === row.tasks) row.cause = this.#causeOf(stage, prefix);
    row.tasks += stage.tasks.length;
    this.#rows.set(`${place.step} ${role}`, row);
  }

  setSpared(task: Task, isSpared: boolean): void {
    const row = this.#rowOf(task.stage);
    if (row) row.reused += Number(isSpared) - Number(task.isSpared);
    task.isSpared = isSpared;
  }

  noteDamage({ stage }: Task): void {
    const row = this.#rowOf(stage);
    if (row) row.cause = "Damaged";
  }

  #causeOf({ id }: Stage, prefix: string): MissCause {
    if (this.#prefixes.has(prefix)) return "NewInput";
    return this.#stages.has(id) ? "Changed" : "NothingStored";
  }

  /** Planning stages and the copy of a loop's result have none. */
  #rowOf({ spec: { place } }: Stage): Reuse | undefined {
    return this.#rows.get(`${place.step} ${place.kind}`);
  }
}
