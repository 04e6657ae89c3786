/**
 * A plan in the staging. A long list of input files goes on in pages beside it, since to write or read it as one text
 * would take several times the memory that the plan itself does.
 */
import * as z from "zod";
import { naturalSchema } from "../platform/protocol/fields.ts";
import { stagingGone } from "../storage/errors.ts";
import { planV1Schema } from "./migrations.ts";
import type { Output } from "./output/layout.ts";
import { readStored } from "./output/stored.ts";
import { sharingHosts } from "./planner/hosts.ts";
import { type Plan, planSchema } from "./planner/plan.ts";

const PLAN = "plan.json";
const FILES_PER_PAGE = 10_000;

const pageSchema = planSchema.pick({ files: true, blocks: true }).extend({ version: z.literal(1) });
/** It has the first of its files. A plan without pages is stored as version 2. */
const pagedPlanSchema = planSchema.extend({ version: z.literal(3), pages: naturalSchema });
const headSchema = z.union([planSchema, pagedPlanSchema, planV1Schema]);

/** Returns false if the job has a plan already. The head goes last, so a plan that has one is whole. */
export async function createPlan(output: Output, jobUid: string, plan: Plan): Promise<boolean> {
  const pages = Math.max(Math.ceil(plan.files.length / FILES_PER_PAGE) - 1, 0);
  for (let page = 1; page <= pages; page++) {
    const content: z.infer<typeof pageSchema> = { version: 1, ...pageOf(plan, page) };
    await output.storage.write(pagePath(output, jobUid, plan, page), JSON.stringify(content));
  }
  const head: z.infer<typeof headSchema> =
    pages === 0 ? plan : { ...plan, ...pageOf(plan, 0), version: 3, pages };
  return output.storage.create(output.staging(jobUid, PLAN), JSON.stringify(head));
}

/** All of the plan, but perhaps only the first of its files. */
export function readPlanHead(
  output: Output,
  jobUid: string,
): Promise<z.infer<typeof headSchema> | undefined> {
  return readStored(output.storage, output.staging(jobUid, PLAN), headSchema);
}

export async function readPlan(output: Output, jobUid: string): Promise<Plan | undefined> {
  const head = await readPlanHead(output, jobUid);
  if (head?.version !== 3) return head;
  const { pages, ...plan } = head;
  const share = sharingHosts();
  for (let number = 1; number <= pages; number++) {
    const page = await readStored(output.storage, pagePath(output, jobUid, plan, number), pageSchema);
    if (!page) throw stagingGone(output.path);
    for (const file of page.files) plan.files.push(file);
    for (const blocks of page.blocks ?? []) plan.blocks?.push(share(blocks));
  }
  return { ...plan, version: 2 };
}

function pageOf({ files, blocks }: Plan, page: number): Pick<Plan, "files" | "blocks"> {
  const start = page * FILES_PER_PAGE;
  const end = start + FILES_PER_PAGE;
  return { files: files.slice(start, end), blocks: blocks?.slice(start, end) };
}

/** Two AppMasters may plan at once, and the plan that wins must have its own pages. */
function pagePath(output: Output, jobUid: string, { config }: Pick<Plan, "config">, page: number): string {
  return output.staging(jobUid, `inputs-${config.planId}-${page}.json`);
}
