import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { types } from "node:util";
import { JobError } from "../../../api/job-error.ts";
import { MODULE_FUNCTIONS } from "../../../api/names.ts";
import type { CodePlaces } from "../../../platform/protocol/config.ts";
import { moduleFileName, type UserModule } from "../../attempt/user-module.ts";
import { describeType } from "../../engine/encoding/data.ts";

const MUST_BE_SYNCHRONOUS: readonly string[] = ["combine", "partition"];

type Exports = Record<string, unknown>;
type Functions = Pick<UserModule, (typeof MODULE_FUNCTIONS)[number]>;

type AnyFunction = (...args: never[]) => unknown;

/** The method behind each bound function. */
const methods = new WeakMap<AnyFunction, AnyFunction>();

/** Imports one of the job's modules, by its place in the plan. */
export type Importer = (place: number) => Promise<Exports>;

/** The query makes it a new module to Node, so its top level runs afresh for each attempt, and once in it. */
export function importerFor(folder: string, attemptId: string): Importer {
  return (place) => import(`${pathToFileURL(join(folder, moduleFileName(place)))}?${attemptId}`);
}

export async function loadModule(code: CodePlaces, importer: Importer): Promise<UserModule> {
  const exportsAt = async (place: number | undefined): Promise<Exports> =>
    place === undefined ? {} : importer(place);
  const exports = await exportsAt(code.functions);
  const { inputFormat } = await exportsAt(code.inputFormat);
  const { outputFormat } = await exportsAt(code.outputFormat);
  checkFormat("inputFormat", inputFormat, ["read"], ["splits"]);
  checkFormat("outputFormat", outputFormat, ["open"], []);
  const formats = { inputFormat, outputFormat } as Pick<UserModule, "inputFormat" | "outputFormat">;
  const functions =
    code.export === undefined ? functionsIn(exports, "") : stepFunctions(exports, code.export);
  return { ...functions, ...formats };
}

/** They are bound to their object, so that methods may keep an attempt's state in `this`. */
function stepFunctions(exports: Exports, name: string): Functions {
  const step = exports[name];
  if (typeof step !== "object" || step === null || Array.isArray(step))
    refuse(name, `is ${describeType(step)}. A step is an object, such as { map, reduce }.`);
  const found = Object.entries(functionsIn(step as Exports, `${name}.`));
  const fields = Object.keys(step);
  if (found.length === 0 && fields.length > 0)
    refuse(name, `has none of ${MODULE_FUNCTIONS.join(", ")}. It has ${fields.join(", ")}.`);
  return Object.fromEntries(found.map(([field, method]) => [field, bound(method, step)]));
}

function bound(method: AnyFunction, step: object): AnyFunction {
  const made = method.bind(step);
  methods.set(made, method);
  return made;
}

/** As the user wrote it, even for a step's method. */
export function sourceOf(code: AnyFunction): string {
  return Function.prototype.toString.call(methodOf(code));
}

export function methodOf(code: AnyFunction): AnyFunction {
  return methods.get(code) ?? code;
}

/** A step's functions, and all else in its object that the AppMaster may want to warn of. */
export function namesInStep(exports: Exports, name: string): string[] {
  const names = Object.keys(stepFunctions(exports, name));
  // The methods of a class are its prototype's.
  for (let holder = exports[name]; holder; holder = Object.getPrototypeOf(holder)) {
    for (const [field, { value }] of Object.entries(Object.getOwnPropertyDescriptors(holder))) {
      if (typeof value === "function" || field.endsWith("Format")) names.push(field);
    }
  }
  return [...new Set(names)];
}

function functionsIn(holder: Exports, prefix: string): Functions {
  // Beside `map`, an export named `mapBatch` is the module's own business.
  const isCalled = (name: string): boolean =>
    name !== "mapBatch" || (holder.map === undefined && typeof holder.mapBatch === "function");
  const names = MODULE_FUNCTIONS.filter((name) => holder[name] !== undefined && isCalled(name));
  for (const name of names) check(prefix + name, problemWith(name, holder[name]));
  return Object.fromEntries(names.map((name) => [name, holder[name]]));
}

function checkFormat(name: string, format: unknown, required: string[], optional: string[]): void {
  if (format === undefined) return;
  const methods: Record<string, unknown> = Object(format);
  for (const method of [...required, ...optional.filter((each) => methods[each] !== undefined)]) {
    if (typeof methods[method] !== "function")
      check(`${name}.${method}`, problemWith(method, methods[method]));
  }
}

function check(name: string, problem: string | undefined): void {
  if (problem) refuse(name, problem);
}

function refuse(name: string, problem: string): never {
  throw new JobError("InvalidModule", `The module's export "${name}" ${problem}`);
}

function problemWith(name: string, value: unknown): string | undefined {
  if (typeof value !== "function") return `is ${describeType(value)}. It must be a function.`;
  if (types.isGeneratorFunction(value))
    return "is a generator. Make it a plain function that calls ctx.emit.";
  if (types.isAsyncFunction(value) && MUST_BE_SYNCHRONOUS.includes(name)) return "cannot be async.";
  return undefined;
}
