/** What each step reads and which steps repeat, with every name looked up and every default filled in. */
import type * as z from "zod";
import type { StepSpec } from "./steps.ts";

/** An entry of `spec.input` or an earlier step, by its place in its list. `name` is what code knows it by. */
export interface Source {
  kind: "input" | "step";
  index: number;
  name: string | undefined;
}

export interface Loop {
  /** The places of its first and last steps. */
  first: number;
  last: number;
  maxRounds: number;
  while: string | undefined;
  above: number;
  replaces: Source;
}

export interface Flow {
  from: Source[];
  broadcast: Source[];
  loop: Loop | undefined;
}

type FlowFields = Pick<StepSpec, "name" | "from" | "broadcast" | "repeat">;

export interface Wiring {
  input: readonly { name?: string | undefined }[];
  steps?: readonly FlowFields[] | undefined;
}

export class DataflowError extends Error {
  /** The field of the spec that is wrong. */
  readonly path: (string | number)[];

  constructor(path: (string | number)[], message: string) {
    super(message);
    this.path = path;
  }
}

/** One for each step. A job without steps has one, which reads all inputs. */
export function dataflowOf({ input, steps }: Wiring): Flow[] {
  const inputs = input.map(({ name }, index): Source => ({ kind: "input", index, name }));
  if (!steps) return [{ from: inputs, broadcast: [], loop: undefined }];
  const known = [...inputs];
  const flows: Flow[] = [];
  for (const [index, step] of steps.entries()) {
    if (known.some(({ name }) => name === step.name))
      throw wrong(
        index,
        ["name"],
        `"${step.name}" is already the name of an input or a step. Choose another.`,
      );
    flows.push(flowOf(step, index, known, steps));
    const loop = loopEndingAt(index, steps, flows);
    if (loop) for (const flow of flows.slice(loop.first)) flow.loop = loop;
    known.push({ kind: "step", index, name: step.name });
  }
  refuseUnread(inputs, flows);
  return flows;
}

export function checkDataflow(spec: Wiring, context: z.RefinementCtx): void {
  try {
    dataflowOf(spec);
  } catch (error) {
    if (!(error instanceof DataflowError)) throw error;
    context.addIssue({ code: "custom", path: error.path, message: error.message });
  }
}

/** What a step reads in one round. From the second on, the loop's last step stands in for what it replaces. */
export function sourcesInRound(sources: readonly Source[], loop: Loop | undefined, round: number): Source[] {
  if (!loop || round === 0) return [...sources];
  const standIn: Source = { kind: "step", index: loop.last, name: loop.replaces.name };
  const replaced = sources.filter((source) => goesByNameOf(source, loop.replaces));
  return sources.flatMap((source) => {
    if (source === replaced[0]) return [standIn];
    return replaced.includes(source) ? [] : [source];
  });
}

/** Several entries of `spec.input` may share a name, and then count as one. */
function goesByNameOf(source: Source, other: Source): boolean {
  if (source.name !== undefined) return source.name === other.name;
  return source.kind === other.kind && source.index === other.index;
}

function flowOf(step: FlowFields, index: number, known: Source[], steps: readonly FlowFields[]): Flow {
  const lookUp = (field: "from" | "broadcast"): Source[] =>
    (step[field] ?? []).flatMap((name, place, names) => {
      if (names.indexOf(name) < place) throw wrong(index, [field, place], `"${name}" is named twice.`);
      const found = known.filter((source) => source.name === name);
      if (found.length > 0) return found;
      throw wrong(index, [field, place], whyUnknown(name, known, steps));
    });
  const broadcast = lookUp("broadcast");
  const byDefault = index === 0 ? known : known.slice(-1);
  const from = step.from ? lookUp("from") : byDefault.filter((source) => !broadcast.includes(source));
  if (from.length === 0)
    throw wrong(
      index,
      ["from"],
      `is required, since the step ${step.name} broadcasts all that it would read.`,
    );
  return { from, broadcast, loop: undefined };
}

function whyUnknown(name: string, known: readonly Source[], steps: readonly FlowFields[]): string {
  if (steps.some((step) => step.name === name))
    return `the step "${name}" has not run by then. Name an earlier step, or use repeat for a loop.`;
  const names = new Set(known.flatMap((source) => source.name ?? []));
  const choices = names.size > 0 ? `Name one of ${[...names].join(", ")}.` : "Give the input a name.";
  return `no input or earlier step is named "${name}". ${choices}`;
}

/** `flows` ends with that of the step at `last`. */
function loopEndingAt(last: number, steps: readonly FlowFields[], flows: readonly Flow[]): Loop | undefined {
  const repeat = steps[last]?.repeat;
  if (!repeat) return undefined;
  const first = repeat.since === undefined ? last : steps.findIndex(({ name }) => name === repeat.since);
  if (first < 0 || first > last)
    throw wrong(last, ["repeat", "since"], `"${repeat.since}" is neither this step nor an earlier one.`);
  const body = flows.slice(first);
  const other = body.find(({ loop }) => loop)?.loop;
  if (other) {
    const message = `this loop overlaps the one that ends in the step ${steps[other.last]?.name}. Loops cannot nest or overlap.`;
    throw wrong(last, ["repeat", "since"], message);
  }
  if (repeat.above !== undefined && repeat.while === undefined)
    throw wrong(last, ["repeat", "above"], "needs while, which names the counter to compare.");

  const read = body.flatMap(({ from, broadcast }) => [...from, ...broadcast]);
  const before = read.filter(({ kind, index }) => kind === "input" || index < first);
  const replaces =
    repeat.replaces === undefined ? read[0] : before.find(({ name }) => name === repeat.replaces);
  if (!replaces) {
    const message = `"${repeat.replaces}" must come before the loop, and be in the from or broadcast of one of its steps.`;
    throw wrong(last, ["repeat", "replaces"], message);
  }
  return {
    first,
    last,
    maxRounds: repeat.maxRounds,
    while: repeat.while,
    above: repeat.above ?? 0,
    replaces,
  };
}

function refuseUnread(inputs: readonly Source[], flows: readonly Flow[]): void {
  const read = new Set(flows.flatMap(({ from, broadcast }) => [...from, ...broadcast]));
  const unread = inputs.find((input) => !read.has(input));
  if (!unread) return;
  const subject = unread.name === undefined ? "this input, which has no name" : `the input "${unread.name}"`;
  const message = `no step reads ${subject}. Name it in a step's from or broadcast, or remove it.`;
  throw new DataflowError(["input", unread.index], message);
}

function wrong(step: number, path: (string | number)[], message: string): DataflowError {
  return new DataflowError(["steps", step, ...path], message);
}
