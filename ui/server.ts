import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { type RequestHandler, Router } from "express";
import { codeOf, JobError, messageOf } from "../api/job-error.ts";
import { type Listener, listen } from "../platform/transport/server.ts";
import { tokensMatch } from "../platform/transport/tokens.ts";
import type { JobList, Source } from "./answers.ts";

const FILES = { "/": "page.html", "/page.js": "page.js", "/page.css": "page.css", "/page.svg": "page.svg" };
/** With any port, which a tunnel may change. */
const OWN_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;

const HEADERS = {
  "content-security-policy": [
    "default-src 'none'",
    ...["script", "style", "img", "connect"].map((kind) => `${kind}-src 'self'`),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    // The browser then refuses to make HTML of a string, whatever the page's code does.
    "require-trusted-types-for 'script'",
  ].join("; "),
  "cross-origin-resource-policy": "same-origin",
  "cross-origin-opener-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cache-control": "no-store",
};

/** Serves the page on loopback. The URL has a secret in it, since every user and web site here can reach loopback. */
export async function servePage(source: Source, port = 0): Promise<Listener> {
  const secret = randomBytes(18).toString("base64url");
  const routes = Router().use(guard(secret)).use(`/${secret}`, pageRoutes(source));
  const listener = await listen(routes, port, "127.0.0.1").catch((error: unknown) => {
    const cause = codeOf(error) === "EADDRINUSE" ? "it is in use" : messageOf(error);
    throw new JobError(
      "InvalidSpec",
      `The page cannot have port ${port}: ${cause}. Give another --port, or none.`,
    );
  });
  return { ...listener, url: `${listener.url}/${secret}/` };
}

function guard(secret: string): RequestHandler {
  return (request, response, next) => {
    response.set(HEADERS);
    const [, given = "", rest] = request.path.split("/");
    // A site whose name is made to resolve to loopback still sends that name.
    if (!OWN_HOST.test(request.headers.host ?? "") || !tokensMatch(given, secret)) {
      response.status(403).type("text").send("Open the whole address that the command printed.\n");
    } else if (request.method !== "GET" && request.method !== "HEAD") response.sendStatus(405);
    else if (rest === undefined) response.redirect(`/${secret}/`);
    else next();
  };
}

function pageRoutes(source: Source): Router {
  const routes = Router();
  for (const [path, file] of Object.entries(FILES)) {
    routes.get(path, async (_request, response) => {
      response.type(file).send(await readFile(new URL(file, import.meta.url)));
    });
  }
  return routes
    .get("/jobs", async (_request, response) => {
      const listing = await source.list();
      const jobs = listing.jobs.toSorted((a, b) => b.startedAtMs - a.startedAtMs);
      response.json({ ...listing, place: source.place, jobs } satisfies JobList);
    })
    .get("/jobs/:id", async (request, response) => {
      const { id } = request.params;
      const answer = await source.job(id, "full" in request.query);
      if (answer) response.json(answer);
      else response.status(404).json({ error: `There is no job ${id} in ${source.place}.` });
    });
}
