import { createHash } from "node:crypto";
import type { JobFailure } from "../../api/job-error.ts";
import type { Location, Update, UpdateReply, View } from "../protocol/control.ts";

/** What the granter of pods has decided about a job. */
export type Notice =
  | { state: "over"; failure?: JobFailure }
  | { state: "idle"; epoch: number }
  | { state: "active"; epoch: number; podUid: string | undefined; view: View; spec: unknown };

/** What an AppMaster last said of its job, and when. */
export interface HeardState extends Pick<Update, "epoch" | "podUid" | "seq" | "url" | "state"> {
  heardAtMs: number;
}

type Standing = UpdateReply["standing"];

/** Where one job's AppMaster and the granter of its pods leave their latest word for each other. */
export class Mailbox {
  #notice: Notice | undefined;
  #revision = "";
  #latest: HeardState | undefined;
  #jobReport: string | undefined;
  readonly #listeners = new Set<() => void>();

  /** The newest word of the current AppMaster. */
  get latest(): HeardState | undefined {
    return this.#latest && this.standing(this.#latest) === "current" ? this.#latest : undefined;
  }

  get appMaster(): Location | undefined {
    const { latest } = this;
    return latest && { epoch: latest.epoch, url: latest.url };
  }

  post(notice: Notice): void {
    this.#notice = notice;
    if (notice.state === "active") {
      this.#revision = createHash("sha1").update(JSON.stringify(notice.view)).digest("base64url");
    }
    this.#notify();
  }

  standing({ epoch, podUid }: Pick<Update, "epoch" | "podUid">): Standing {
    const notice = this.#notice;
    if (notice?.state === "over") return "over";
    if (!notice || epoch > notice.epoch) return "pending";
    if (epoch < notice.epoch || notice.state === "idle") return "superseded";
    if (notice.podUid === undefined) return "pending";
    return notice.podUid === podUid ? "current" : "superseded";
  }

  /** Keeps what an update says unless it is stale or from the wrong AppMaster, and says whether it did. */
  accept(update: Update, nowMs: number): boolean {
    const { epoch, podUid, seq, url, state, history } = update;
    const isStale = this.latest !== undefined && seq <= this.latest.seq;
    if (isStale || this.standing(update) !== "current") return false;
    this.#latest = { epoch, podUid, seq, url, state, heardAtMs: nowMs };
    this.#jobReport = history ?? this.#jobReport;
    this.#notify();
    return true;
  }

  /** The job's newest short report, once. It is large, and a mailbox lasts as long as its job. */
  takeJobReport(): string | undefined {
    const jobReport = this.#jobReport;
    this.#jobReport = undefined;
    return jobReport;
  }

  /** Whether the reply to an update is worth sending before its time is up. */
  hasNews(update: Update): boolean {
    const standing = this.standing(update);
    if (standing !== "current") return standing !== "pending";
    return update.revision !== this.#revision || update.seq !== this.#latest?.seq;
  }

  reply(update: Update): UpdateReply {
    const standing = this.standing(update);
    if (this.#notice?.state === "over") return { standing: "over", failure: this.#notice.failure };
    if (standing !== "current") return { standing };
    if (this.#notice?.state !== "active") return { standing: "pending" };
    const { view, spec } = this.#notice;
    return { standing, revision: this.#revision, view, spec: update.revision ? undefined : spec };
  }

  /** Calls the listener after each change, until the returned function is called. */
  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  #notify(): void {
    for (const listener of this.#listeners) listener();
  }
}
