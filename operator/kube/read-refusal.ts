import { messageOf } from "../../api/job-error.ts";
import { clip } from "../../api/limits.ts";
import type { PodRole } from "../../api/names.ts";
import { parseQuantity } from "../../api/quantity.ts";
import { ApiError } from "../../platform/kube/api-error.ts";
import type { Refusal } from "../core/model.ts";

const DETAIL_CHARS = 2000;

/** What it means for a job that one of its pods could not be created. */
export function readRefusal(error: unknown, role: PodRole, atMs: number): Refusal {
  // Without the object's name, which changes from one try to the next.
  const said = clip(messageOf(error).replace(/^\w+ "[^"]*" is (forbidden|invalid): /, ""), DETAIL_CHARS);
  if (error instanceof ApiError && (error.reason === "Invalid" || error.reason === "BadRequest")) {
    const advice = "Correct the job's env, volumes, resources or podTemplate.";
    return { kind: "Invalid", atMs, message: `The job's ${role} pod is not valid: ${said}. ${advice}` };
  }
  if (!/exceeded quota|status unknown for quota|fulfilled on resourcequotas/.test(said)) {
    const message =
      error instanceof ApiError && error.status < 500
        ? `was refused: ${said}. Change the job, or what refuses it.`
        : `could not be created: ${said}. Check the API server and its admission webhooks.`;
    return { kind: "Fault", atMs, message };
  }
  if (exceedsWholeQuota(said)) {
    return {
      kind: "Fault",
      atMs,
      message: `can never fit: ${said}. Lower its resources, or raise the quota.`,
    };
  }
  return {
    kind: "Quota",
    atMs,
    message: `waits for quota: ${said}. Let other pods end, or raise the quota.`,
  };
}

function exceedsWholeQuota(said: string): boolean {
  const amounts = (label: string): number[] =>
    (new RegExp(`${label}: (\\S+)`).exec(said)?.[1] ?? "")
      .split(",")
      .map((pair) => parseQuantity(pair.split("=")[1] ?? ""));
  const limits = amounts("limited");
  return amounts("requested").some((amount, index) => amount > (limits[index] ?? Number.POSITIVE_INFINITY));
}
