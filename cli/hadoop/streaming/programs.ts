/** The mapper, the combiner and the reducer, and the variables that they see. */
import { resolve } from "node:path";
import { refusal, splitPair } from "./arguments.ts";
import { builtIn, looksLikeClass } from "./classes.ts";
import { type Property, parseInteger } from "./properties.ts";
import type { Request } from "./request.ts";
import type { SideFile } from "./side-files.ts";

export type Program = string[] | "identity" | "aggregate";

export interface Programs {
  mapper: Program;
  combiner: Program;
  reducer: Program;
  reducers: number;
}

const CLASSES = {
  mapper: { IdentityMapper: "identity" },
  combiner: { IdentityReducer: "identity", ValueAggregatorCombiner: "aggregate" },
  reducer: { IdentityReducer: "identity", ValueAggregatorReducer: "aggregate" },
} as const;
type ProgramOption = keyof typeof CLASSES;

export function programsOf(request: Request, files: readonly SideFile[]): Programs {
  const mapper = programOf("mapper", request, files);
  const reducers = reducerCount(request);
  if (reducers === 0) return { mapper, combiner: "identity", reducer: "identity", reducers };
  if (request.args.first("reducer")?.toLowerCase() === "aggregate") {
    return { mapper, combiner: "aggregate", reducer: "aggregate", reducers };
  }
  const combiner = programOf("combiner", request, files);
  const reducer = programOf("reducer", request, files);
  if (combiner === "aggregate" && reducer !== "aggregate") {
    throw refusal("-combiner: ValueAggregatorCombiner runs here only as a part of -reducer aggregate.");
  }
  return { mapper, combiner: reducer === "aggregate" ? reducer : combiner, reducer, reducers };
}

function reducerCount({ args, properties }: Request): number {
  if (args.first("reducer") === "NONE") return 0;
  const given = args.first("numReduceTasks");
  if (given !== undefined) return parseInteger(given, "-numReduceTasks");
  return properties.integer("mapreduce.job.reduces") ?? 1;
}

function programOf(option: ProgramOption, request: Request, files: readonly SideFile[]): Program {
  const text = request.args.first(option);
  const known: Record<string, Program> = CLASSES[option];
  if (text === undefined) {
    const name = request.properties.word(`mapred.${option}.class`);
    return name === undefined ? "identity" : builtIn(`mapred.${option}.class`, name, known);
  }
  const [program, ...rest] = splitCommand(text);
  if (program === undefined) throw refusal(`-${option} is empty. Give a command, or leave the option out.`);
  if (files.some(({ name }) => name === program)) return [program, ...rest];
  const shipped = files.find(
    ({ path, archive }) => !archive && path === resolve(request.workingFolder, program),
  );
  if (shipped) return [shipped.name, ...rest];
  return looksLikeClass(text) ? builtIn(`-${option}`, text, known) : [program, ...rest];
}

/** Hadoop's rule, which is not a shell's: every quote also ends an argument, and nothing is escaped. */
export function splitCommand(text: string): string[] {
  const words = [...text.matchAll(/"([^"]*)"?|'([^']*)'?|([^ "']+)/g)];
  return words
    .map(([, double, single, plain]) => double ?? single ?? plain ?? "")
    .filter((word) => word !== "");
}

export function variablesOf({ args, properties }: Request): Record<string, string> {
  const variables = new Map<string, string>();
  for (const property of ["mapred.child.env", "mapreduce.map.env", "mapreduce.reduce.env"]) {
    const list = properties.word(property)?.split(/,(?=\s*\w+=)/) ?? [];
    const singles = properties.all.flatMap(([name, value]): Property[] =>
      name.startsWith(`${property}.`) ? [[name.slice(property.length + 1), value]] : [],
    );
    for (const [name, value] of new Map([...list.map((text) => pairOf(property, text.trim())), ...singles])) {
      if (name.startsWith("HADOOP_")) continue;
      if (/\$[\w{]/.test(value) || (variables.get(name) ?? value) !== value) {
        const rule = "all commands get the same variables, taken literally";
        throw refusal(`${property}: ${name}=${value} is not supported, since ${rule}. Set it in a script.`);
      }
      variables.set(name, value);
    }
  }
  // Hadoop cuts these at spaces. That is kept where it yields whole pairs, and not where it loses text.
  const given = args
    .all("cmdenv")
    .flatMap((text) => (/^\w+=\S*( +\w+=\S*)+$/.test(text) ? text.split(/ +/) : text));
  return Object.fromEntries([...variables, ...given.map((text) => pairOf("-cmdenv", text))]);
}

function pairOf(where: string, text: string): Property {
  const pair = splitPair(text);
  if (!pair) throw refusal(`${where}: "${text}" has no value. Write NAME=VALUE.`);
  return pair;
}
