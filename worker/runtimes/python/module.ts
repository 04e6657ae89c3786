/** A Python module, as the engine calls it. One process serves attempt after attempt, so it imports its packages once. */

import { join } from "node:path";
import type { CounterRow } from "../../../api/counters.ts";
import { DEFAULT_BATCH_SIZE } from "../../../api/defaults.ts";
import type { Context, Key } from "../../../api/module.ts";
import { type FunctionName, MODULE_FUNCTIONS } from "../../../api/names.ts";
import { present } from "../../../platform/assert.ts";
import { INSPECT_VARIABLE, PROFILE_VARIABLE, type ProfileRow } from "../../../platform/diagnosis.ts";
import type { Fact } from "../../../platform/protocol/result-names.ts";
import type { Attempt } from "../../attempt/attempt.ts";
import { saveProfile } from "../../attempt/profile-file.ts";
import { pythonFileName, type UserModule } from "../../attempt/user-module.ts";
import type { Groups } from "../../engine/groups.ts";
import { Conversation } from "./conversation.ts";
import { mapInPython } from "./mapper.ts";
import { TUPLE } from "./marshal-codes.ts";
import { AsKey } from "./marshal-writer.ts";
import { PythonProcess } from "./process.ts";
import { reduceInPython } from "./reducer.ts";
import { packageShelfOf, settingsOf } from "./settings.ts";

/** What `cleanup` in `main.py` returns. */
interface Ending {
  counters: CounterRow[];
  combined: [taken: number, passed: number];
  usedFacts: Fact[];
  holdsShared: boolean;
  hasLeftovers: boolean;
  profile: ProfileRow[] | null;
}

/** Modules may need different versions of one package, so a process is one module's. */
let running: { place: number; process: PythonProcess } | undefined;

/** For each step, the names that its class has. The empty name stands for the module's top level. */
export async function namesInPython(
  attempt: Attempt,
  place: number,
  steps: readonly string[],
  scratch: string,
): Promise<(string[] | null)[]> {
  const conversation = await converse(attempt, place, scratch);
  const found = (await conversation.order("names", process.cwd(), steps)) as (string[] | null)[];
  return found.map((names) => names?.map(engineNameOf) ?? null);
}

export async function loadPython(attempt: Attempt, place: number, scratch: string): Promise<UserModule> {
  const conversation = await converse(attempt, place, scratch);
  const diagnosis = {
    inspectPort: attempt.config.question ? null : Number(process.env[INSPECT_VARIABLE] ?? 0),
    isProfiled: process.env[PROFILE_VARIABLE] !== undefined,
  };
  const names = await conversation.order(
    "start",
    process.cwd(),
    attempt.config.code.export,
    settingsOf(attempt),
    diagnosis,
  );
  const functions = MODULE_FUNCTIONS.filter((name) => (names as string[]).map(engineNameOf).includes(name));
  return new PythonModule(attempt, conversation, functions).asUserModule();
}

function engineNameOf(name: string): string {
  return name === "map_batch" ? "mapBatch" : name;
}

async function converse(attempt: Attempt, place: number, scratch: string): Promise<Conversation> {
  if (running?.place === place && running.process.isAlive) return new Conversation(running.process, attempt);
  stop();
  running = { place, process: await PythonProcess.start(attempt.folder) };
  const conversation = new Conversation(running.process, attempt);
  const module = present(attempt.config.modules[place], "a Python module");
  const { requirements } = present(module.python, "a Python module's settings");
  const path = join(scratch, pythonFileName(place, module));
  await conversation.order("prepare", path, requirements, packageShelfOf(requirements, scratch));
  return conversation;
}

function stop(): void {
  running?.process.stop();
  running = undefined;
}

class PythonModule {
  readonly #attempt: Attempt;
  readonly #conversation: Conversation;
  readonly #functions: readonly FunctionName[];

  constructor(attempt: Attempt, conversation: Conversation, functions: readonly FunctionName[]) {
    this.#attempt = attempt;
    this.#conversation = conversation;
    this.#functions = functions;
  }

  asUserModule(): UserModule {
    const { config, assignment } = this.#attempt;
    const functions = this.#functions;
    const conversation = this.#conversation;
    const batchSize = functions.includes("map") ? 1 : (config.batchSize ?? DEFAULT_BATCH_SIZE);
    // Python folds what it emits and what it reduces. A command's records have to be folded for it.
    const foldsForCommand = assignment.attempt.role === "reduce" && config.commands.reduce !== undefined;
    return {
      setup: (ctx) => this.#setUp(ctx),
      cleanup: () => this.#cleanUp(),
      partition: functions.includes("partition")
        ? (key, reducers) => this.#partition(key, reducers)
        : undefined,
      combine: functions.includes("combine") && foldsForCommand ? (a, b) => this.#combine(a, b) : undefined,
      foreign: {
        functions,
        map: () => mapInPython(this.#attempt, conversation, batchSize),
        reduce: (groups: Groups) => reduceInPython(groups, conversation),
      },
    };
  }

  async #setUp(ctx: Context): Promise<void> {
    const { commands, streaming } = this.#attempt.config;
    const hasMap = this.#functions.includes("map") || this.#functions.includes("mapBatch");
    const isMappedHere = ctx.role === "map" && hasMap && !commands.map && !streaming.map?.identity;
    this.#conversation.outlets = ctx;
    await this.#conversation.order("setup", isMappedHere);
  }

  async #cleanUp(): Promise<void> {
    const { counts, userCounters, assignment } = this.#attempt;
    const ending = (await this.#conversation.order("cleanup")) as Ending;
    await this.#conversation.closeReadings();
    for (const [group, name, amount] of ending.counters) userCounters.add(group, name, amount);
    const [taken, passed] = ending.combined;
    counts.MAP_OUTPUT_RECORDS += taken - passed;
    counts.COMBINE_INPUT_RECORDS += taken;
    counts.COMBINE_OUTPUT_RECORDS += passed;
    for (const fact of ending.usedFacts) this.#attempt.usedFacts.add(fact);
    if (ending.profile) saveProfile(assignment.attempt.id, ending.profile);
    this.#attempt.holdsShared = ending.holdsShared;
    if (ending.hasLeftovers && !ending.holdsShared) stop();
  }

  #partition(key: Key, reducers: number): unknown {
    return (
      this.#conversation.chosenReducer ??
      this.#conversation.orderAtOnce((writer) => writer.value(["partition", new AsKey(key), reducers]))
    );
  }

  #combine(a: unknown, b: unknown): unknown {
    return this.#conversation.orderAtOnce((writer) => {
      writer.open(TUPLE, 3);
      writer.value("combine");
      writer.valueOrAbsent(a);
      writer.valueOrAbsent(b);
    });
  }
}
