import { isBuiltin } from "node:module";
import { type Node, type Pattern, type Program, parse } from "acorn";
import { JobError, messageOf } from "../../api/job-error.ts";
import { clip } from "../../api/limits.ts";
import type { CompiledModule } from "../../platform/protocol/config.ts";
import type { ModuleSource } from "./module-source.ts";

type Statement = Program["body"][number];

/** Strips a module's types and checks all that can be known of it without running it. */
export async function compileModule(source: ModuleSource): Promise<CompiledModule> {
  const { code, program } = await toJavaScript(source).catch((error: unknown) => {
    if (error instanceof RangeError)
      throw invalid(`${source.name} is nested too deeply to read. Simplify it.`);
    if (!(error instanceof SyntaxError)) throw error;
    const line = (error as { loc?: { line: number } }).loc?.line;
    const problem = messageOf(error).replace(/ \(\d+:\d+\)$/, "");
    throw invalid(`The module does not compile: ${problem}${placeOf(source, line)}`);
  });
  for (const statement of program.body) checkImport(source, code, statement);
  return {
    name: source.name,
    code,
    source: code === source.text ? undefined : source.text,
    exports: program.body.flatMap(exportedNames),
  };
}

async function toJavaScript({ name, text }: ModuleSource): Promise<{ code: string; program: Program }> {
  const code = /\.m?js$/.test(name) ? text : (await import("./strip-types.ts")).stripTypes(text);
  // The stripper lets much through that Node would refuse, such as a name declared twice.
  return { code, program: parse(code, { ecmaVersion: "latest", sourceType: "module" }) };
}

function checkImport(source: ModuleSource, code: string, statement: Statement): void {
  const from = "source" in statement ? statement.source?.value : undefined;
  if (typeof from !== "string" || isBuiltin(from)) return;
  const advice =
    "On a cluster, a module is one file that imports only Node's own modules. Bundle it first: mapreduce run and submit do so for a file at a relative module.path.";
  throw invalid(`The module imports "${from}"${placeOf(source, lineOf(code, statement))}\n${advice}`);
}

function exportedNames(statement: Statement): string[] {
  if (statement.type === "ExportDefaultDeclaration") return ["default"];
  if (statement.type !== "ExportNamedDeclaration") return [];
  const { declaration, specifiers } = statement;
  if (!declaration)
    return specifiers.map(({ exported }) => ("name" in exported ? exported.name : String(exported.value)));
  if (declaration.type !== "VariableDeclaration") return [declaration.id.name];
  return declaration.declarations.flatMap(({ id }) => boundNames(id));
}

function boundNames(pattern: Pattern | null): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "ObjectPattern":
      return pattern.properties.flatMap((part) =>
        boundNames(part.type === "Property" ? part.value : part.argument),
      );
    case "ArrayPattern":
      return pattern.elements.flatMap(boundNames);
    case "AssignmentPattern":
      return boundNames(pattern.left);
    default:
      return [];
  }
}

function lineOf(code: string, node: Node): number {
  return code.slice(0, node.start).split("\n").length;
}

function placeOf({ name, text }: ModuleSource, line: number | undefined): string {
  if (line === undefined) return ` in ${name}`;
  return `\n  at ${name}:${line}: ${clip(text.split(/\r\n|[\r\n]/)[line - 1]?.trim() ?? "", 160)}`;
}

function invalid(message: string): JobError {
  return new JobError("InvalidModule", message);
}
