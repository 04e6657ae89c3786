/**
 * Between a worker and its AppMaster, which are of one release. Each side states how things stand and never what
 * changed, or else numbers its log, so a message may be lost, late or doubled.
 */

import * as z from "zod";
import { LIMITS, MAX_REPORTED_FETCH_FAILURES } from "../../api/limits.ts";
import { groupConfigSchema, jobConfigSchema } from "./config.ts";
import { listOf, messageSchema, nameSchema, naturalSchema, storageWaitSchema } from "./fields.ts";
import { assignmentSchema, attemptSchema, hotKeysSchema, logSchema, outcomeSchema } from "./task.ts";

export const HEARTBEAT_PATH = "/v1/heartbeat";

/** The longest that an AppMaster holds a heartbeat while it has nothing to say. */
export const MAX_HOLD_MS = 5000;
export const OUTCOMES_PER_HEARTBEAT = 20;
export const COPIES_AT_ONCE = 16;

const damagedOutputSchema = z.object({
  /** Unset for an output of the maps that a reducer shuffles from. */
  stage: nameSchema.optional(),
  index: naturalSchema,
  attempt: nameSchema,
  /** It is the copy, in the staging or the checkpoint, that is damaged. */
  isCopy: z.boolean().optional(),
});

const fetchTroubleSchema = z.object({
  /** Pods that this attempt cannot reach, with the failures in a row. */
  unreachable: listOf(z.object({ pod: nameSchema, failures: naturalSchema }), MAX_REPORTED_FETCH_FAILURES),
  /** Outputs that are missing or fail their checksum. */
  damaged: listOf(damagedOutputSchema, MAX_REPORTED_FETCH_FAILURES),
});
export type FetchTrouble = z.infer<typeof fetchTroubleSchema>;

/** What a reducer has fetched, and the least that it has read of that. */
const intakeSchema = z.object({ bytes: naturalSchema, records: naturalSchema, hotKeys: hotKeysSchema });
export type Intake = z.infer<typeof intakeSchema>;

const runningSchema = z.object({
  attempt: attemptSchema,
  fraction: z.number().min(0).max(1),
  /** It is a reducer that still needs map outputs. */
  isShuffling: z.boolean(),
  trouble: fetchTroubleSchema.optional(),
  intake: intakeSchema.optional(),
  log: logSchema.optional(),
});
export type Running = z.infer<typeof runningSchema>;

/** A group whose settings the worker has, and how much it has of the AppMaster's log of that group's map outputs. */
const knownGroupSchema = z.object({ group: nameSchema, catalogLength: naturalSchema });

/** How the worker's results are getting on, on their way into the checkpoint. */
const uploadsSchema = z.object({
  pending: naturalSchema,
  /** It has heard that they are no longer wanted. */
  isDropping: z.boolean(),
  /** Why the latest one that it gave up could not be stored. */
  problem: messageSchema.optional(),
});
export type UploadState = z.infer<typeof uploadsSchema>;

export const heartbeatSchema = z.object({
  pod: nameSchema,
  podUid: nameSchema,
  node: nameSchema,
  url: nameSchema,
  /** The AppMaster that the worker means to reach. All positions in logs are within its epoch. */
  epoch: naturalSchema,
  seq: naturalSchema,
  planId: nameSchema.optional(),
  groups: listOf(knownGroupSchema, LIMITS.tasksPerPod),
  running: listOf(runningSchema, LIMITS.tasksPerPod),
  /** A page of the worker's log of outcomes. A new AppMaster is told all that the worker remembers. */
  outcomes: z.object({
    from: naturalSchema,
    items: listOf(outcomeSchema, OUTCOMES_PER_HEARTBEAT),
    more: z.boolean(),
  }),
  /** Of the outputs that the last orders wanted copied, those that are now in the staging. */
  copied: listOf(nameSchema, COPIES_AT_ONCE),
  uploads: uploadsSchema.optional(),
  /** The longest of its attempts', its copies' and its uploads'. */
  storageWait: storageWaitSchema.optional(),
});
export type Heartbeat = z.infer<typeof heartbeatSchema>;

const mapOutputSchema = z.discriminatedUnion("state", [
  z.object({
    state: z.literal("ready"),
    map: naturalSchema,
    attempt: nameSchema,
    digest: naturalSchema,
    pod: nameSchema,
    url: nameSchema,
  }),
  z.object({ state: z.literal("lost"), map: naturalSchema }),
  /** The map was given up under `maxFailedTasks`, and counts as empty. */
  z.object({ state: z.literal("abandoned"), map: naturalSchema }),
]);
export type MapOutput = z.infer<typeof mapOutputSchema>;

/** If `from` is not where the worker's copy of the log ends, all that came before it is void. */
const catalogPageSchema = z.object({
  group: z.string(),
  from: naturalSchema,
  items: z.array(mapOutputSchema),
});
export type CatalogPage = z.infer<typeof catalogPageSchema>;

/** The output of `attempt` is to be written to the staging, as pages whose names start with `stem`. */
const copyOrderSchema = z.object({ attempt: z.string(), stem: z.string() });
export type CopyOrder = z.infer<typeof copyOrderSchema>;

const ordersSchema = z.object({
  epoch: naturalSchema,
  seq: naturalSchema,
  /** The attempts that the worker should be running. Any other must stop. */
  attempts: z.array(attemptSchema),
  outcomesSeen: naturalSchema,
  catalogs: z.array(catalogPageSchema),
  /** The stages whose outputs the worker should keep. While it is unset, it keeps all. */
  keep: z.array(z.string()).optional(),
  copies: z.array(copyOrderSchema),
  /** The commit is about to remove the job's results from the checkpoint, so no more should go there. */
  dropUploads: z.boolean().optional(),
  /** The AppMaster has lost touch with the operator, so it may have a successor. */
  unattended: z.boolean(),
  /** For each of `attempts` that the worker has not started. */
  assignments: z.array(assignmentSchema),
  /** The settings that the worker lacks. */
  job: jobConfigSchema.optional(),
  groups: z.array(z.object({ group: z.string(), config: groupConfigSchema })),
});
export type Orders = z.infer<typeof ordersSchema>;

/** Without orders, the AppMaster has no use for this heartbeat or this worker. */
export const heartbeatReplySchema = z.object({ orders: ordersSchema.optional() });
export type HeartbeatReply = z.infer<typeof heartbeatReplySchema>;
