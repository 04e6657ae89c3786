import { inspect } from "node:util";
import { AttemptError, isPermanent, JobError } from "../../api/job-error.ts";
import { clip } from "../../api/limits.ts";
import type { Role } from "../../api/names.ts";
import type { CompiledModule } from "../../platform/protocol/config.ts";
import type { TaskFailure } from "../../platform/protocol/task.ts";
import { describeShortage, ownLauncher } from "../../platform/shortage.ts";
import { Outage } from "../../storage/outage/outage.ts";
import { isPackageFile, locatorsOf } from "./source-map.ts";

const MAX_FRAMES = 3;
const MEND = "Correct the module, and run the job again.";
const MEND_OR_SKIP = "Correct the module or the input, or skip such records with map.maxBadRecords.";
/** A frame in a module's file, whose URL ends in the attempt's id. */
const MODULE_FRAME = /at (?:async )?(?:(\S+) \()?file:.*\/module(?:-(\d+))?\.mjs\?([\w.-]+):(\d+):(\d+)/g;

/** What a module in another language raised. Its message has the traceback. */
export class TracedError extends AttemptError {}

/** Says what went wrong, where in the module, and on which record. Given a role, it adds the next step. */
export function describeFailure(
  error: unknown,
  modules: readonly CompiledModule[],
  place: string | undefined,
  role?: Role,
): TaskFailure {
  if (error instanceof Outage) return { message: clip(error.message), isOutage: true };
  if (error instanceof JobError) return { message: clip(error.message), fatal: error.reason };
  const frames = error instanceof Error ? moduleFrames(error.stack ?? "", modules) : [];
  const lines = [clip(summary(error), 2500), ...frames, ...(place ? [`  while processing ${place}`] : [])];
  if (role && (frames.length > 0 || error instanceof TracedError))
    lines.push(role === "map" && place ? MEND_OR_SKIP : MEND);
  return { message: clip(lines.join("\n")), isPermanent: isPermanent(error) || undefined };
}

/** Whether only code that another attempt imported is on the error's stack. */
export function isOfOtherAttempt(error: unknown, attemptId: string): boolean {
  const stack = error instanceof Error ? (error.stack ?? "") : "";
  const importers = [...stack.matchAll(MODULE_FRAME)].map(([, , , id]) => id);
  return importers.length > 0 && !importers.includes(attemptId);
}

function summary(error: unknown): string {
  if (!(error instanceof Error)) return `the module threw ${inspect(error)}`;
  if (error instanceof AttemptError) return error.message;
  const shortage = describeShortage(error, ownLauncher());
  if (shortage) return shortage;
  const cause = error.cause instanceof Error ? ` (${error.cause.message})` : "";
  return `${error.name}: ${error.message}${cause}`;
}

function moduleFrames(stack: string, modules: readonly CompiledModule[]): string[] {
  const found = [...stack.matchAll(MODULE_FRAME)];
  if (found.length === 0) return [];
  const locators = locatorsOf(modules);
  const frames = found.flatMap(([, name, module = 0, , line, column]) => {
    const place = locators[Number(module)]?.(Number(line), Number(column));
    return place ? [{ name, ...place }] : [];
  });
  // Of a package, only the place that threw is of use. The user's own lines must not be crowded out.
  const telling = frames.filter(({ file }, index) => index === 0 || !isPackageFile(file));
  return telling.slice(0, MAX_FRAMES).map(({ name, file, line, text }) => {
    const where = name ? `${name.split(".").at(-1)} (${file}:${line})` : `${file}:${line}`;
    return `  at ${where}${text === undefined ? "" : `: ${clip(text.trim(), 160)}`}`;
  });
}
