/**
 * Between a job and whatever grants its pods: the operator, or `mapreduce run`. A job keeps the runtime that
 * it started with, so these messages may gain optional fields, and any other change needs a new path.
 */

import * as z from "zod";
import type { JobFailure } from "../../api/job-error.ts";
import { LIMITS } from "../../api/limits.ts";
import { reuseSchema } from "../../api/reuse.ts";
import {
  currentStepSchema,
  durationRowSchema,
  roleProgressSchema,
  stepStatusSchema,
  TASK_SECONDS_BUCKETS,
} from "../../api/status.ts";
import {
  countersSchema,
  listOf,
  messageSchema,
  nameSchema,
  naturalSchema,
  roleSchema,
  storageWaitSchema,
} from "./fields.ts";

export const JOBS_PATH = "/v1/jobs";
/** The route keeps the name under which released AppMasters call it. */
export const updatePath = (jobUid: string): string => `${JOBS_PATH}/${jobUid}/report`;
export const locatePath = (jobUid: string): string => `${JOBS_PATH}/${jobUid}/appmaster`;

/** Longer than any request on these paths is held. */
export const CONTROL_TIMEOUT_MS = 8000;

export const MAX_WARNINGS = 20;

export const progressSchema = z.object({
  map: roleProgressSchema,
  reduce: roleProgressSchema,
  /** Both are missing in a job without steps. */
  steps: listOf(stepStatusSchema, LIMITS.steps).optional(),
  step: currentStepSchema.optional(),
  counters: countersSchema,
  reuse: listOf(reuseSchema, 2 * LIMITS.steps).optional(),
  warnings: listOf(messageSchema, MAX_WARNINGS),
  lastFailure: messageSchema.optional(),
  durations: listOf(durationRowSchema, 2 * (TASK_SECONDS_BUCKETS.length + 1)).optional(),
});
export type Progress = z.infer<typeof progressSchema>;

/** How a job ended, for whoever followed it. */
export interface JobEnd {
  progress: Progress | undefined;
  failure: JobFailure | undefined;
}

const podRequestSchema = z.object({
  /** The pod's name within its job, as `workerName` gives it. */
  slot: z.string().regex(/^(map|reduce)-\d{1,9}-\d{1,9}(-s\d{1,3})?$/),
  role: roleSchema,
  /** A machine that holds data for it. */
  preferredHost: nameSchema.optional(),
});
export type PodRequest = z.infer<typeof podRequestSchema>;

const failureSchema = z.object({ reason: z.string().regex(/^[A-Za-z]{1,64}$/), message: messageSchema });

const jobStateSchema = z.object({
  /** In `ready`, all tasks are done and the AppMaster asks for leave to commit. */
  stage: z.enum(["planning", "running", "ready", "succeeded", "failed"]),
  /** Every pod that the AppMaster wants. While it is missing, nothing is to change. */
  pods: listOf(podRequestSchema, 4 * LIMITS.podsPerRole).optional(),
  avoidNodes: listOf(nameSchema, LIMITS.podsPerRole).optional(),
  /** The role of the pod without which the job cannot go on. */
  starvedOf: roleSchema.optional(),
  progress: progressSchema.optional(),
  /** What the workers do, while that is not yet the job's own tasks. */
  doing: messageSchema.optional(),
  /** The longest of the AppMaster's and its workers'. */
  storageWait: storageWaitSchema.optional(),
  failure: failureSchema.optional(),
  /** With a failure: although the job had leave to commit, it is certain that it has not. */
  hasNoCommit: z.boolean().optional(),
});
export type JobState = z.infer<typeof jobStateSchema>;

export const updateSchema = z.object({
  epoch: naturalSchema,
  podUid: nameSchema,
  seq: naturalSchema,
  url: nameSchema,
  /** The last view that the AppMaster saw. Without one, it is also sent the spec. */
  revision: nameSchema.optional(),
  state: jobStateSchema,
  /** Now and then, and at the end: the job's short report. As JSON, so that no fault in it can stop the job. */
  history: z.string().max(LIMITS.shortReportBytes).optional(),
});
export type Update = z.infer<typeof updateSchema>;

const podViewSchema = z.object({
  slot: z.string(),
  role: roleSchema,
  /** Missing for a pod that could not be created. */
  uid: z.string().optional(),
  node: z.string().optional(),
  /** `crowded` waits for quota or for a node with room. `overused` died of what its task used. */
  state: z.enum(["starting", "crowded", "running", "dead", "overused"]),
  reason: z.string().optional(),
  /** The cluster evicted it to have its room, which says nothing against the job. */
  isAnnounced: z.boolean().optional(),
});
export type PodView = z.infer<typeof podViewSchema>;

const viewSchema = z.object({
  pods: z.array(podViewSchema),
  limits: z.object({ map: naturalSchema, reduce: naturalSchema, total: naturalSchema }),
  /** The nodes on which another job needs the room that a lowered total frees. */
  vacate: z.array(z.string()).optional(),
  /** For the first release's AppMasters: whether a pod of one role can run the tasks of the other. */
  interchangeable: z.boolean(),
  /** `inherited`: a predecessor was given leave, and may still use it. */
  commit: z.enum(["withheld", "inherited", "granted"]),
});
export type View = z.infer<typeof viewSchema>;

export function commitLeave(commitEpoch: number | undefined, epoch: number): View["commit"] {
  if (commitEpoch === undefined) return "withheld";
  return commitEpoch === epoch ? "granted" : "inherited";
}

export const updateReplySchema = z.discriminatedUnion("standing", [
  z.object({
    standing: z.literal("current"),
    revision: z.string(),
    view: viewSchema,
    spec: z.unknown().optional(),
  }),
  /** `pending`: not yet recorded as the AppMaster. `over`: the job is finished or deleted. */
  z.object({
    standing: z.enum(["pending", "superseded", "over"]),
    failure: z.object({ reason: z.string(), message: z.string() }).optional(),
  }),
]);
export type UpdateReply = z.infer<typeof updateReplySchema>;

const locationSchema = z.object({ epoch: naturalSchema, url: z.string() });
export type Location = z.infer<typeof locationSchema>;

export const locateReplySchema = z.object({ appMaster: locationSchema.optional() });
