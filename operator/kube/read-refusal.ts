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
  const requested = amountsAfter("requested", said);
  const used = amountsAfter("used", said);
  const excess: Record<string, number> = {};
  for (const [name, limit] of amountsAfter("limited", said)) {
    const amount = requested.get(name) ?? 0;
    if (amount > limit) {
      const message = `can never fit: ${said}. Lower its resources, or raise the quota.`;
      return { kind: "Fault", cause: "QuotaTooSmall", message };
    }
    excess[name] = amount + (used.get(name) ?? 0) - limit;
  }
  const message = `waits for quota: ${said}. Let other pods end, or raise the quota.`;
  return { kind: "Quota", excess, message };
}

/** The API server names only the resources that are exceeded, as in `used: pods=3,requests.cpu=2`. */
function amountsAfter(label: string, said: string): Map<string, number> {
  const list = new RegExp(`${label}: (\\S+)`).exec(said)?.[1] ?? "";
  const pairs = [...list.matchAll(/([^=,]+)=([^,]+)/g)];
  return new Map(pairs.map(([, name = "", amount = ""]) => [name, parseQuantity(amount)]));
}
