import { messageOf } from "../../api/job-error.ts";
import { clip } from "../../api/limits.ts";
import { parseQuantity } from "../../api/quantity.ts";
import { ApiError } from "../../platform/kube/api-error.ts";
import type { Refusal } from "../core/model.ts";

const DETAIL_CHARS = 2000;
const ABOUT_QUOTA = /exceeded quota|status unknown for quota|fulfilled on resourcequotas/;

/** What it means for a job that one of its pods could not be created. `pod` is such as "map pod". */
export function readRefusal(error: unknown, pod: string): Refusal {
  // The object's name is left out, since it changes from one try to the next.
  const said = clip(messageOf(error).replace(/^\w+ "[^"]*" is (forbidden|invalid): /, ""), DETAIL_CHARS);
  if (error instanceof ApiError && (error.reason === "Invalid" || error.reason === "BadRequest")) {
    const advice = "Correct the job's env, volumes, resources or podTemplate.";
    return { kind: "Invalid", message: `The job's ${pod} is not valid: ${said}. ${advice}` };
  }
  if (ABOUT_QUOTA.test(said)) return quotaRefusal(said);
  if (error instanceof ApiError && error.status < 500) {
    const message = `was refused: ${said}. Change the job, or what refuses it.`;
    return { kind: "Fault", cause: "Admission", message };
  }
  const message = `could not be created: ${said}. Check the API server and its admission webhooks.`;
  return { kind: "Fault", cause: "ApiServer", message };
}

function quotaRefusal(said: string): Refusal {
  if (exceedsWholeQuota(said)) {
    const message = `can never fit: ${said}. Lower its resources, or raise the quota.`;
    return { kind: "Fault", cause: "QuotaTooSmall", message };
  }
  return { kind: "Quota", message: `waits for quota: ${said}. Let other pods end, or raise the quota.` };
}

function exceedsWholeQuota(said: string): boolean {
  const amounts = (label: string): number[] =>
    (new RegExp(`${label}: (\\S+)`).exec(said)?.[1] ?? "")
      .split(",")
      .map((pair) => parseQuantity(pair.split("=")[1] ?? ""));
  const limits = amounts("limited");
  return amounts("requested").some((amount, index) => amount > (limits[index] ?? Number.POSITIVE_INFINITY));
}
