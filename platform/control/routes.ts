import { type Request, Router } from "express";
import { locatePath, updatePath, updateSchema } from "../protocol/control.ts";
import { authorize, parseBody, readJson } from "../transport/server.ts";
import { appMasterTokenOf, workerTokenOf } from "../transport/tokens.ts";
import type { Control } from "./service.ts";

/** `signingKey` is the one from which every job's tokens are derived. */
export function controlRoutes(control: Control, signingKey: string): Router {
  const uidOf = (request: Request): string => String(request.params.uid);
  const appMasterToken = (request: Request): string => appMasterTokenOf(signingKey, uidOf(request));
  const asAppMaster = authorize(appMasterToken);
  const asWorker = authorize((request) => workerTokenOf(appMasterToken(request)));

  return Router()
    .post(updatePath(":uid"), asAppMaster, readJson, async (request, response) => {
      response.json(await control.update(uidOf(request), parseBody(updateSchema, request)));
    })
    .post(locatePath(":uid"), asWorker, async (request, response) => {
      response.json({ appMaster: await control.locate(uidOf(request)) });
    });
}
