/** `mapreduce run --inspect` and `--profile`. */
import { open, url } from "node:inspector";
import { Session } from "node:inspector/promises";
import { INSPECT_VARIABLE, PROFILE_VARIABLE } from "../../../platform/diagnosis.ts";
import type { Attempt } from "../../attempt/attempt.ts";
import { saveProfile } from "../../attempt/profile-file.ts";
import { locatorsOf } from "../../attempt/source-map.ts";
import { methodOf } from "./load-module.ts";
import { type FrameJudge, profileRowsOf } from "./profile-rows.ts";

const MODULE_URL = /\/module(?:-(\d+))?\.mjs\?/;
const ENGINE_URL = new URL(".", import.meta.url).href;
/** Finer than V8's default, so that a try on a small sample shows something too. */
const SAMPLE_MICROSECONDS = 250;
const HANDED_OVER = "mapreduceFunctionToStopIn";

/** Such as `rank.map`. The debugger stops once in each. */
const stoppedIn = new Set<string>();

/** Runs an attempt whose module has been loaded. */
export async function diagnosed<Result>(attempt: Attempt, run: () => Promise<Result>): Promise<Result> {
  const session = new Session();
  session.connect();
  const port = process.env[INSPECT_VARIABLE];
  const isProfiled = process.env[PROFILE_VARIABLE] !== undefined;
  if (port) await stopInModule(attempt, session, Number(port));
  if (isProfiled) {
    await session.post("Profiler.enable");
    await session.post("Profiler.setSamplingInterval", { interval: SAMPLE_MICROSECONDS });
    await session.post("Profiler.start");
  }
  const result = await run();
  if (isProfiled) {
    const { profile } = await session.post("Profiler.stop");
    saveProfile(attempt.assignment.attempt.id, profileRowsOf(profile, judgeOf(attempt)));
  }
  session.disconnect();
  return result;
}

async function stopInModule(
  { module, config, assignment }: Attempt,
  session: Session,
  port: number,
): Promise<void> {
  const { role } = assignment.attempt;
  const first = role === "map" ? (module.map ?? module.mapBatch) : (module.reduce ?? module.combine);
  const name = `${config.step.name}.${role}`;
  if (!first || stoppedIn.has(name)) return;
  stoppedIn.add(name);
  // It prints its address, and waits for a debugger.
  if (url() === undefined) open(port, "127.0.0.1", true);
  await session.post("Debugger.enable");
  Reflect.set(globalThis, HANDED_OVER, methodOf(first));
  const { result } = await session.post("Runtime.evaluate", { expression: HANDED_OVER });
  Reflect.deleteProperty(globalThis, HANDED_OVER);
  const post = session.post.bind(session) as (method: string, params: object) => Promise<object>;
  await post("Debugger.setBreakpointOnFunctionCall", { objectId: result.objectId });
  // That removes the breakpoint, and leaves the pause to the user's debugger. If that has gone, the job runs on.
  session.once("Debugger.paused", () => void session.post("Debugger.disable"));
}

function judgeOf({ config }: Attempt): FrameJudge {
  const locators = locatorsOf(config.modules);
  return {
    isEngine: (frame) => frame.url.startsWith(ENGINE_URL),
    placeOf: ({ url: file, lineNumber, columnNumber }) => {
      const [isModule, module = 0] = MODULE_URL.exec(file) ?? [];
      const place = isModule && locators[Number(module)]?.(lineNumber + 1, columnNumber + 1);
      return place ? `${place.file}:${place.line}` : undefined;
    },
  };
}
