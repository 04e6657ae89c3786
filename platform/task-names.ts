/** The names of stages, tasks and attempts, as they stand in logs, reports and file names. */
import type { Role } from "../api/names.ts";
import type { Purpose } from "../api/report.ts";

export type StageKind = Role | Purpose;

/** `step` is missing in a job without steps, and `round` outside a loop. */
export interface StagePlace {
  step?: string | undefined;
  round?: number | undefined;
  kind: StageKind;
}

const ATTEMPT_ID = /^(?:([A-Za-z_]\w*)\.)?(?:(\d+)\.)?([a-z]+)-(\d+)-\d+-(\d+)$/;

/** Such as `map`, `links.reduce` or `rank.3.map`. */
export function stageId({ step, round, kind }: StagePlace): string {
  return [step, round, kind].filter((part) => part !== undefined).join(".");
}

export function taskName(stage: string, index: number): string {
  return `${stage}-${index}`;
}

/** Such as `rank.3.map-7-1-0`: the first attempt at map 7 of that round, under the first AppMaster. */
export function attemptId(stage: string, index: number, epoch: number, number: number): string {
  return `${taskName(stage, index)}-${epoch}-${number}`;
}

export function parseAttemptId(id: string): (StagePlace & { index: number; number: number }) | undefined {
  const [isValid, step, round, kind, index, number] = ATTEMPT_ID.exec(id) ?? [];
  if (!isValid) return undefined;
  return {
    step,
    round: round === undefined ? undefined : Number(round),
    kind: kind as StageKind,
    index: Number(index),
    number: Number(number),
  };
}
