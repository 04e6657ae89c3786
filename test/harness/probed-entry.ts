/**
 * The command, with two additions. Each pod leaves a note of itself in the folder PROBE, and an AppMaster's
 * storage has the faults that STORAGE_FAULTS lists. Each fault strikes once, whichever AppMaster meets it.
 * COPY_EVERY_MS makes it copy the steps' results sooner.
 */
import { subscribe } from "node:diagnostics_channel";
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import type { AddressInfo, Server } from "node:net";
import { join } from "node:path";
import { intercept } from "./intercept.ts";

export interface StorageFault {
  /** It strikes just after the call with this label has done its work. */
  after: string;
  how: "SIGKILL" | "EIO" | "EROFS";
}

const { PROBE = "", STORAGE_FAULTS = "[]", WATCHED_OUTPUT = "", ...env } = process.env;
const faults: StorageFault[] = JSON.parse(STORAGE_FAULTS);

function note(name: string, content: unknown) {
  const draft = join(PROBE, `.${name}`);
  writeFileSync(draft, JSON.stringify(content));
  renameSync(draft, join(PROBE, name));
}

function visibleOutput() {
  if (!existsSync(WATCHED_OUTPUT)) return {};
  const names = readdirSync(WATCHED_OUTPUT).filter((name) => /^(part-|_SUCCESS)/.test(name));
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(WATCHED_OUTPUT, name), "utf8")]));
}

function strike(label: string) {
  const number = faults.findIndex(
    ({ after }, i) => after === label && !existsSync(join(PROBE, `fault-${i}`)),
  );
  const how = faults[number]?.how;
  if (!how) return;
  note(`fault-${number}`, visibleOutput());
  if (how === "SIGKILL") process.kill(process.pid, how);
  throw Object.assign(new Error(`${how} at ${label}`), { code: how });
}

subscribe("tracing:net.server.listen:asyncEnd", (message) => {
  const { address, port } = (message as { server: Server }).server.address() as AddressInfo;
  const { MAPREDUCE_SLOT: slot = "command", MAPREDUCE_TOKEN: token, MAPREDUCE_JOB_UID: jobUid } = env;
  const { MAPREDUCE_SCRATCH: scratch, MAPREDUCE_POD_UID: podUid } = env;
  note(`pod-${slot}`, {
    slot,
    pid: process.pid,
    url: `http://${address}:${port}`,
    token,
    jobUid,
    podUid,
    scratch,
  });
});

if (process.argv[2] === "appmaster") {
  const { PACE, runAppMaster } = await import("../../appmaster/main.ts");
  const { storageResolver } = await import("../../storage/resolve.ts");
  await runAppMaster(
    (...places) => {
      const storageFor = storageResolver(...places);
      return (...place) =>
        intercept(storageFor(...place), async ({ label }, proceed) => {
          const result = await proceed();
          strike(label.replace(env.MAPREDUCE_JOB_UID ?? "", "JOB"));
          return result;
        });
    },
    { ...PACE, copyEveryMs: Number(env.COPY_EVERY_MS ?? PACE.copyEveryMs) },
  );
  process.exit();
}
await import("../../programs/mapreduce.ts");
