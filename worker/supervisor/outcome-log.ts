import { LIMITS, MIB } from "../../api/limits.ts";
import { CounterPacker, type PackedOutcome } from "../../platform/counter-packer.ts";
import { type Heartbeat, OUTCOMES_PER_HEARTBEAT } from "../../platform/protocol/heartbeat.ts";
import type { Outcome } from "../../platform/protocol/task.ts";

/** The rest of a request is for what else a heartbeat says. */
const OUTCOME_BYTES = LIMITS.requestBytes - MIB;
/** Older ones are in the journal by now. Forgetting one that is not would cost only its task's work. */
const HEARD_KEPT = 1000;
const LOGS_KEPT = 200;

/** What has come of a worker's attempts: what its AppMaster has yet to hear, and what a successor would need. */
export class OutcomeLog {
  /** Those whose outputs the worker serves, by stage. */
  readonly #held = new Map<string, PackedOutcome[]>();
  readonly #packer = new CounterPacker();
  #recent: PackedOutcome[] = [];
  #unheard: PackedOutcome[] = [];
  /** How many this epoch's AppMaster has heard. */
  #heard = 0;

  add(outcome: Outcome): void {
    const packed = this.#packer.packOutcome(outcome);
    this.#unheard.push(packed);
    if (!("result" in outcome) || !outcome.isHeld) return;
    const ofStage = this.#held.get(outcome.attempt.stage) ?? [];
    ofStage.push(packed);
    this.#held.set(outcome.attempt.stage, ofStage);
  }

  get page(): Heartbeat["outcomes"] {
    const first = this.#unheard.slice(0, OUTCOMES_PER_HEARTBEAT);
    const items = whatFits(first.map((packed) => this.#packer.unpackOutcome(packed)));
    return { from: this.#heard, items, more: items.length < this.#unheard.length };
  }

  isUnheard(attempt: string): boolean {
    return this.#unheard.some(({ outcome }) => outcome.attempt.id === attempt);
  }

  markHeard(count: number): void {
    for (const packed of this.#unheard.splice(0, count - this.#heard)) {
      this.#recent.push(packed);
      const old = this.#recent.at(-LOGS_KEPT - 1);
      if (old) old.outcome.log = undefined;
    }
    this.#heard = count;
    if (this.#recent.length >= 2 * HEARD_KEPT) this.#recent = this.#recent.slice(-HEARD_KEPT);
  }

  /** A new AppMaster has heard nothing. */
  restart(): void {
    this.#unheard = [...new Set([...[...this.#held.values()].flat(), ...this.#recent, ...this.#unheard])];
    this.#recent = [];
    this.#heard = 0;
  }

  /** Returns the attempts whose outputs are to be removed, since they are of no stage that is kept. */
  keepOnly(stages: readonly string[]): string[] {
    const dropped: string[] = [];
    for (const [stage, outcomes] of this.#held) {
      if (stages.includes(stage)) continue;
      this.#held.delete(stage);
      for (const { outcome } of outcomes) {
        if ("result" in outcome) outcome.isHeld = false;
        dropped.push(outcome.attempt.id);
      }
    }
    return dropped;
  }
}

function whatFits(outcomes: Outcome[]): Outcome[] {
  if (outcomes.length <= 1) return outcomes;
  let sizeBytes = 0;
  return outcomes.filter((outcome, i) => {
    sizeBytes += Buffer.byteLength(JSON.stringify(outcome));
    return i === 0 || sizeBytes <= OUTCOME_BYTES;
  });
}
