import { type Request, Router } from "express";
import { locatePath, reportPath, reportSchema } from "../protocol/control.ts";
import { authorize, parseBody, readJson } from "../transport/server.ts";
import { workerTokenOf } from "../transport/tokens.ts";
import type { Mailbox } from "./mailbox.ts";

/** The side that grants pods. */
export interface Granter {
  /** How long a request is held while there is no news. It sets the pace of progress reports. */
  holdMs: number;
  appMasterToken(jobUid: string): string;
  mailbox(jobUid: string): Mailbox;
  onReport(jobUid: string): void;
}

export function controlRoutes(granter: Granter): Router {
  const uidOf = (request: Request): string => String(request.params.uid);
  const asAppMaster = authorize((request) => granter.appMasterToken(uidOf(request)));
  const asWorker = authorize((request) => workerTokenOf(granter.appMasterToken(uidOf(request))));

  return Router()
    .post(reportPath(":uid"), asAppMaster, readJson, async (request, response) => {
      const report = parseBody(reportSchema, request);
      const mailbox = granter.mailbox(uidOf(request));
      await hold(mailbox, granter.holdMs, () => mailbox.standing(report) !== "pending");
      if (mailbox.accept(report, Date.now())) {
        granter.onReport(uidOf(request));
        await hold(mailbox, granter.holdMs, () => mailbox.hasNews(report));
      }
      response.json(mailbox.reply(report));
    })
    .post(locatePath(":uid"), asWorker, async (request, response) => {
      const mailbox = granter.mailbox(uidOf(request));
      await hold(mailbox, granter.holdMs, () => mailbox.appMaster !== undefined);
      response.json({ appMaster: mailbox.appMaster });
    });
}

function hold(mailbox: Mailbox, timeoutMs: number, isReady: () => boolean): Promise<void> {
  if (isReady()) return Promise.resolve();
  return new Promise((resolve) => {
    const release = (): void => {
      clearTimeout(timer);
      unsubscribe();
      resolve();
    };
    const timer = setTimeout(release, timeoutMs);
    const unsubscribe = mailbox.subscribe(() => isReady() && release());
  });
}
