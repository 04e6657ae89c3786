/** Under `map.callsPerSecond`, each call needs a permit. The AppMaster hands them out, since only it sees all of a job's tasks. */
import * as z from "zod";
import { naturalSchema } from "./fields.ts";

export const PERMITS_PATH = "/v1/permits";

export const permitRequestSchema = z.object({
  callsPerSecond: z.number().positive(),
  wanted: z.int().min(1),
});
export type PermitRequest = z.infer<typeof permitRequestSchema>;

/** The first may be used after `waitMs`, and each further one a call's interval later. Times are relative, since clocks differ. */
export const permitsSchema = z.object({ waitMs: z.number().min(0), count: naturalSchema });
export type Permits = z.infer<typeof permitsSchema>;
