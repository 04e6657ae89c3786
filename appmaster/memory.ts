/** The AppMaster's own memory, which grows with a job's files, tasks and counters. */
import { MIB } from "../api/limits.ts";
import { type JobState, MAX_WARNINGS } from "../platform/protocol/control.ts";

/** The advised request leaves this much room above the peak so far. */
const HEADROOM = 1.25;

export interface MemoryUse {
  peakBytes: number;
  /** Unset outside a cluster. */
  requestBytes: number | undefined;
}

/** The advice is a power of two, so that its words seldom change. Each change is an Event. */
export function withMemoryWarning(state: JobState, { peakBytes, requestBytes }: MemoryUse): JobState {
  const { progress } = state;
  if (!progress || !requestBytes || peakBytes <= requestBytes) return state;
  const advisedMib = 2 ** Math.ceil(Math.log2((HEADROOM * peakBytes) / MIB));
  const warning =
    `The AppMaster uses more memory than the ${Math.round(requestBytes / MIB)}Mi that it requests, so a full node may evict it. ` +
    `For a job of this size, set spec.appMaster.resources.requests.memory to ${advisedMib}Mi.`;
  const warnings = [...progress.warnings, warning].slice(0, MAX_WARNINGS);
  return { ...state, progress: { ...progress, warnings } };
}
