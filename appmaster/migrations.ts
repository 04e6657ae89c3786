/** Plans and journals of version 1, as today's. They meet this release where a job resumes under a rebuilt image. */
import * as z from "zod";
import { attemptRecordSchema } from "../api/report.ts";
import { groupConfigSchema, jobConfigSchema } from "../platform/protocol/config.ts";
import { naturalSchema } from "../platform/protocol/fields.ts";
import {
  type AttemptRef,
  attemptSchema,
  taskFailureSchema,
  taskResultSchema,
} from "../platform/protocol/task.ts";
import { type JournalEntry, placingSchema } from "./core/events.ts";
import { fixedTasksSchema, type Plan, planSchema } from "./planner/plan.ts";

const oldConfigSchema = jobConfigSchema
  .omit({ modules: true })
  .extend({ module: jobConfigSchema.shape.modules.element.optional() })
  .extend(groupConfigSchema.pick({ reducers: true, cuts: true }).shape);

export const planV1Schema = planSchema
  .pick({ files: true, baseCommit: true, madeOutput: true, warnings: true })
  .extend(fixedTasksSchema.pick({ splits: true, moduleSplits: true, hosts: true }).shape)
  .extend({ version: z.literal(1), config: oldConfigSchema })
  .transform(
    ({ config: { module, reducers, cuts, ...config }, splits, moduleSplits, hosts, ...rest }): Plan => ({
      ...rest,
      version: 2,
      config: { ...config, modules: module ? [module] : [], resumesVersion1: true },
      ownModules: [null],
      fixed: { splits, moduleSplits, hosts, reducers, cuts },
    }),
  );

const oldAttemptSchema = attemptSchema.omit({ group: true, stage: true });
const log = z.string().optional();

const entryV1Schema = z.union([
  z.object({
    outcome: z.union([
      z.object({ attempt: oldAttemptSchema, result: taskResultSchema.omit({ inputDigest: true }), log }),
      z.object({ attempt: oldAttemptSchema, failure: taskFailureSchema, log }),
    ]),
    node: z.string(),
    durationMs: naturalSchema,
    placing: placingSchema,
  }),
  z.object({ killed: attemptRecordSchema }),
]);

export const journalV1Schema = z.object({ version: z.literal(1), entries: z.array(entryV1Schema) });

/** `group` is the one group of the job. A reducer's one digest was that of its input. */
export function entryFromV1(entry: z.infer<typeof entryV1Schema>, group: string): JournalEntry {
  const refOf = (old: z.infer<typeof oldAttemptSchema>): AttemptRef => ({ ...old, group, stage: old.role });
  if ("killed" in entry) {
    const { id, role, task: index, number, node, cause = "" } = entry.killed;
    const attempt = refOf({ id, role, index, number });
    return { type: "killed", attempt, node, cause, placing: placingSchema.parse(entry.killed) };
  }
  const { outcome } = entry;
  const attempt = refOf(outcome.attempt);
  if ("failure" in outcome) return { ...entry, type: "ended", outcome: { ...outcome, attempt } };
  const { digest } = outcome.result;
  const digests = attempt.role === "map" ? { digest, inputDigest: 0 } : { digest: 0, inputDigest: digest };
  return {
    ...entry,
    type: "ended",
    outcome: { ...outcome, attempt, result: { ...outcome.result, ...digests } },
  };
}
