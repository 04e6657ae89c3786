import type { Clock } from "../clock.ts";
import type { Location, Update, UpdateReply } from "../protocol/control.ts";
import type { Mailbox } from "./mailbox.ts";

/** The side that grants pods. */
export interface Granter {
  mailbox(jobUid: string): Mailbox;
  /** Called when the job's mailbox has a new word from its AppMaster. */
  wake(jobUid: string): void;
}

/** What a job's pods can ask of the granter. */
export interface Control {
  update(jobUid: string, update: Update): Promise<UpdateReply>;
  /** Where the job's AppMaster is, if it has one. */
  locate(jobUid: string): Promise<Location | undefined>;
}

/** Answers as soon as there is news, and otherwise after `holdMs`. That sets how often progress is told. */
export class ControlService implements Control {
  readonly #clock: Clock;
  readonly #granter: Granter;
  readonly #holdMs: number;

  constructor(clock: Clock, granter: Granter, holdMs: number) {
    this.#clock = clock;
    this.#granter = granter;
    this.#holdMs = holdMs;
  }

  async update(jobUid: string, update: Update): Promise<UpdateReply> {
    const mailbox = this.#granter.mailbox(jobUid);
    await this.#hold(mailbox, () => mailbox.standing(update) !== "pending");
    if (mailbox.accept(update, this.#clock.now())) {
      this.#granter.wake(jobUid);
      await this.#hold(mailbox, () => mailbox.hasNews(update));
    }
    return mailbox.reply(update);
  }

  async locate(jobUid: string): Promise<Location | undefined> {
    const mailbox = this.#granter.mailbox(jobUid);
    await this.#hold(mailbox, () => mailbox.appMaster !== undefined);
    return mailbox.appMaster;
  }

  #hold(mailbox: Mailbox, isReady: () => boolean): Promise<void> {
    if (isReady()) return Promise.resolve();
    return new Promise((resolve) => {
      const release = (): void => {
        timer.cancel();
        unsubscribe();
        resolve();
      };
      const timer = this.#clock.after(this.#holdMs, release);
      const unsubscribe = mailbox.subscribe(() => {
        if (isReady()) release();
      });
    });
  }
}
