/**
 * Between a worker and its AppMaster. Each side states how things stand and never what changed, or else
 * numbers its log, so a message may be lost, late or doubled.
 */
import * as z from "zod";
import { MAX_REPORTED_FETCH_FAILURES } from "../../api/limits.ts";
import {
  assignmentSchema,
  attemptSchema,
  jobConfigSchema,
  listOf,
  nameSchema,
  naturalSchema,
  outcomeSchema,
} from "./task.ts";

export const HEARTBEAT_PATH = "/v1/heartbeat";

/** The longest that an AppMaster holds a heartbeat while it has nothing to say. */
export const MAX_HOLD_MS = 5000;
export const OUTCOMES_PER_HEARTBEAT = 20;

const fetchTroubleSchema = z.object({
  /** Workers that this reducer cannot reach, with the failures in a row. */
  unreachable: listOf(z.object({ slot: nameSchema, failures: naturalSchema }), MAX_REPORTED_FETCH_FAILURES),
  /** Map outputs that are missing or fail their checksum. */
  damaged: listOf(z.object({ map: naturalSchema, attempt: nameSchema }), MAX_REPORTED_FETCH_FAILURES),
});
export type FetchTrouble = z.infer<typeof fetchTroubleSchema>;

const runningSchema = z.object({
  attempt: attemptSchema,
  fraction: z.number().min(0).max(1),
  /** Present while a reducer still needs map outputs. */
  shuffle: fetchTroubleSchema.optional(),
});
export type Running = z.infer<typeof runningSchema>;

export const heartbeatSchema = z.object({
  slot: nameSchema,
  podUid: nameSchema,
  node: nameSchema,
  url: nameSchema,
  /** The AppMaster that the worker means to reach. Both positions below are within its epoch. */
  epoch: naturalSchema,
  seq: naturalSchema,
  planId: nameSchema.optional(),
  running: runningSchema.optional(),
  /** A page of the worker's log of outcomes. A new AppMaster is told the whole log again. */
  outcomes: z.object({
    from: naturalSchema,
    items: listOf(outcomeSchema, OUTCOMES_PER_HEARTBEAT),
    more: z.boolean(),
  }),
  /** How much of the AppMaster's log of map outputs the worker has. */
  catalogLength: naturalSchema,
});
export type Heartbeat = z.infer<typeof heartbeatSchema>;

const mapOutputSchema = z.discriminatedUnion("state", [
  z.object({
    state: z.literal("ready"),
    map: naturalSchema,
    attempt: nameSchema,
    digest: naturalSchema,
    slot: nameSchema,
    url: nameSchema,
  }),
  z.object({ state: z.literal("lost"), map: naturalSchema }),
  /** The map was given up under `maxFailedTasks`, and counts as empty. */
  z.object({ state: z.literal("abandoned"), map: naturalSchema }),
]);
export type MapOutput = z.infer<typeof mapOutputSchema>;

const ordersSchema = z.object({
  epoch: naturalSchema,
  seq: naturalSchema,
  planId: z.string(),
  /** The attempt that the worker should be running. Any other must stop. */
  attempt: attemptSchema.optional(),
  outcomesSeen: naturalSchema,
  catalog: z.object({ from: naturalSchema, items: z.array(mapOutputSchema) }),
  /** The AppMaster has lost touch with the operator, so it may have a successor. */
  unattended: z.boolean(),
});
export type Orders = z.infer<typeof ordersSchema>;

export const heartbeatReplySchema = z.object({
  /** Missing when the AppMaster has no use for this heartbeat or this worker. */
  orders: ordersSchema.optional(),
  /** Sent with an attempt that the worker has not started. */
  assignment: assignmentSchema.optional(),
  /** Sent to a worker that does not have it. */
  config: jobConfigSchema.optional(),
});
export type HeartbeatReply = z.infer<typeof heartbeatReplySchema>;
