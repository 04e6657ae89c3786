/** Random jobs: single ones, and graphs of steps with joins, broadcasts, loops and every kind of planning stage. */
import type { InputSpec } from "../../api/spec/input.ts";
import type { StepSpec } from "../../api/spec/steps.ts";
import type { JobSpec } from "../../api/spec.ts";
import type { Random } from "../harness/random.ts";
import { LOOP_COUNTER, MODULE, OUTPUT, type Workload } from "./model/workload.ts";

const SPLIT_BYTES = 8;
const LARGE_POD = { limits: { memory: "1Gi" } };

/** A calm job has code that always works and gives the same, and pods of one kind for all of its steps. */
export function randomWorkload(random: Random, name: string, isCalm: boolean): Workload {
  const hasSteps = random.chance(0.6);
  const hasInputFormat = random.chance(0.1);
  const input = ["a", "b"]
    .slice(0, hasSteps ? random.between(1, 2) : 1)
    .map((each) => randomInput(random, each, hasInputFormat));
  const filesOf = ({ path }: InputSpec): [string, number][] =>
    Array.from({ length: hasSteps ? random.between(1, 3) : random.between(0, 8) }, (_, i) => [
      `${path}/${i}`,
      random.between(1, 14),
    ]);
  const files = Object.fromEntries(input.flatMap(filesOf));
  const maxAttempts = random.between(2, 4);
  const role = (): JobSpec["reduce"] => ({
    maxPods: random.between(1, 4),
    tasksPerPod: random.chance(0.6) ? undefined : random.between(2, 3),
    maxAttempts,
    speculative: random.chance(0.8),
  });
  const steps = hasSteps ? randomSteps(random, input, isCalm) : undefined;
  const spec: JobSpec = {
    input,
    output: { path: OUTPUT },
    module: { path: MODULE },
    steps,
    checkpoint: random.pick([{}, { keep: true }, undefined, undefined, undefined, undefined]),
    map: { ...role(), splitSize: SPLIT_BYTES, maxFailedTasks: random.between(0, 1) },
    reduce: { ...role(), tasks: random.between(0, 3), resources: random.chance(0.3) ? LARGE_POD : undefined },
    sort: !steps && random.chance(0.2) ? { total: true } : undefined,
  };
  const mayHavePoison = !isCalm && Object.keys(files).length > 0 && !steps?.[0]?.broadcast;
  const badNode = !isCalm && random.chance(0.15) ? "node-0" : undefined;
  const flakiness = !isCalm && random.chance(0.3) ? 0.2 : 0;
  const pace = random.pick(hasSteps ? [0.02, 0.3, 0.3, 1] : [0.3, 1, 3]) ?? 1;
  return {
    name,
    namespace: random.chance(0.8) ? "blue" : "green",
    priority: random.between(0, 1),
    spec,
    files,
    hasInputFormat,
    durationMs: ({ role }, sizeBytes) =>
      1 + (role === "map" ? sizeBytes : 5) * pace * random.between(400, 600),
    transferMs: random.pick([0, 200, 3000]),
    fails: (_, node, failures) =>
      failures < maxAttempts - 1 && (node === badNode || random.chance(flakiness)),
    isDeterministic: isCalm || random.chance(0.6),
    settlesInRound: random.between(0, 3),
    hasPoison: mayHavePoison && random.chance(0.1),
  };
}

function randomInput(random: Random, name: string, hasInputFormat: boolean): InputSpec {
  const input = { name, path: `/in/${name}` };
  if (hasInputFormat || random.chance(0.7)) return input;
  return random.chance(0.5) ? { ...input, format: "csv" } : { ...input, linesPerSplit: 1 };
}

function randomSteps(random: Random, inputs: readonly InputSpec[], isCalm: boolean): StepSpec[] {
  const known = inputs.map(({ name = "" }) => name);
  const steps: StepSpec[] = [];
  // The first step that no loop has taken.
  let free = 0;
  for (let index = 0, count = random.between(1, 4); index < count; index++) {
    const step = randomStep(random, `s${index}`, known, index === 0, isCalm);
    steps.push(step);
    if (random.chance(0.35)) {
      const body = steps.slice(random.between(free, index));
      step.repeat = randomRepeat(
        random,
        body,
        known.filter((name) => !body.some((each) => each.name === name)),
      );
      free = index + 1;
    }
    known.push(step.name);
  }
  return steps;
}

/** The first step reads every input, in one way or the other, since an input that nothing reads is refused. */
function randomStep(
  random: Random,
  name: string,
  known: readonly string[],
  isFirst: boolean,
  isCalm: boolean,
): StepSpec {
  const some = (): string[] => [...new Set([random.pick(known) ?? "", random.pick(known) ?? ""])];
  const from = !isFirst && random.chance(0.4) ? some() : undefined;
  const mayBroadcast = from ? known : known.slice(0, -1);
  const broadcast =
    mayBroadcast.length > 0 && random.chance(0.3) ? [random.pick(mayBroadcast) ?? ""] : undefined;
  return {
    name,
    from,
    broadcast,
    image: !isCalm && random.chance(0.15) ? "other" : undefined,
    reduce: random.chance(0.7) ? { tasks: random.between(0, 3) } : undefined,
    sort: random.chance(0.15) ? { total: true } : undefined,
  };
}

function randomRepeat(
  random: Random,
  body: readonly StepSpec[],
  before: readonly string[],
): StepSpec["repeat"] {
  const named = body.flatMap(({ from = [], broadcast = [] }) => [...from, ...broadcast]);
  return {
    since: body[0]?.name,
    maxRounds: random.between(1, 4),
    while: random.chance(0.6) ? LOOP_COUNTER : undefined,
    replaces: random.chance(0.5) ? random.pick(named.filter((name) => before.includes(name))) : undefined,
  };
}
