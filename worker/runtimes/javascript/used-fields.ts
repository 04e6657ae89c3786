/** Finds the fields of its row that a function can read, so that a reader need not make the others. In any doubt, it is all. */

import { type AnyNode, type Function as FunctionNode, type ObjectPattern, parseExpressionAt } from "acorn";
import type { UsedFields } from "../../formats/record-reader.ts";

type Fields = Map<string, Fields | undefined>;
/** The names that lead from the row to a value. */
type Path = readonly string[];

/** Through these, code reaches a parameter without naming it. */
const BACK_DOORS = ["arguments", "eval"];

/** Undefined if the row may be used as a whole. */
export function usedFieldsOf(source: string): UsedFields | undefined {
  const parsed = parseFunction(source);
  if (!parsed) return undefined;
  const [row, ...others] = parsed.params;
  const search = new FieldSearch(row?.type === "Identifier" ? row.name : undefined);
  if (row?.type === "ObjectPattern") search.destructure(row, []);
  else if (row && row.type !== "Identifier") return undefined;
  for (const node of [...others, parsed.body]) search.visit(node);
  return search.used;
}

/** The source of a method is no expression by itself. */
function parseFunction(source: string): FunctionNode | undefined {
  for (const wrapped of [`({ map: ${source} })`, `({ ${source} })`]) {
    try {
      const object = parseExpressionAt(wrapped, 0, { ecmaVersion: "latest", sourceType: "module" });
      const property = object.type === "ObjectExpression" ? object.properties[0] : undefined;
      const value = property?.type === "Property" ? property.value : undefined;
      return value?.type === "FunctionExpression" || value?.type === "ArrowFunctionExpression"
        ? value
        : undefined;
    } catch {
      // Bound and native functions have no source, and end here both times.
    }
  }
  return undefined;
}

/** It knows no scopes. An inner variable of the row's name is declared somewhere, which counts as a use of the whole. */
class FieldSearch {
  used: Fields | undefined = new Map();
  readonly #row: string | undefined;

  constructor(row: string | undefined) {
    this.#row = row;
  }

  visit(node: AnyNode): void {
    const path = this.#pathOf(node);
    const destructured = node.type === "VariableDeclarator" ? this.#pathOf(node.init) : undefined;
    if (path) {
      this.#useWhole(path);
    } else if (node.type === "Identifier") {
      if (BACK_DOORS.includes(node.name)) this.#useWhole([]);
    } else if (destructured && node.type === "VariableDeclarator" && node.id.type === "ObjectPattern") {
      this.destructure(node.id, destructured);
    } else if (node.type === "MemberExpression" && !node.computed) {
      this.visit(node.object);
    } else if (node.type === "Property" && !node.computed) {
      this.visit(node.value);
    } else {
      this.#visitParts(node);
    }
  }

  destructure({ properties }: ObjectPattern, path: Path): void {
    this.#reach(path);
    for (const property of properties) {
      const name = property.type === "Property" ? nameOf(property.key, property.computed) : undefined;
      if (property.type === "RestElement" || name === undefined) {
        this.#useWhole(path);
        this.visit(property);
      } else if (property.value.type === "ObjectPattern") {
        this.destructure(property.value, [...path, name]);
      } else {
        this.#useWhole([...path, name]);
        this.visit(property.value);
      }
    }
  }

  #visitParts(node: AnyNode): void {
    const receiver = this.#pathOf(receiverOf(node));
    if (receiver) this.#useWhole(receiver);
    for (const child of Object.values(node).flat()) if (typeof child?.type === "string") this.visit(child);
  }

  /** Undefined unless the node is the row, or a chain of known names that starts at it. */
  #pathOf(node: AnyNode | null | undefined): Path | undefined {
    if (node?.type === "Identifier") return node.name === this.#row ? [] : undefined;
    if (node?.type !== "MemberExpression") return undefined;
    const name = nameOf(node.property, node.computed);
    const path = name === undefined ? undefined : this.#pathOf(node.object);
    return path && name !== undefined ? [...path, name] : undefined;
  }

  #useWhole(path: Path): void {
    const last = path.at(-1);
    if (last === undefined) this.used = undefined;
    else this.#reach(path.slice(0, -1))?.set(last, undefined);
  }

  /** The value must be there, though perhaps with none of its fields. Undefined if it is used whole. */
  #reach(path: Path): Fields | undefined {
    let fields = this.used;
    for (const name of path) {
      if (!fields?.has(name)) fields?.set(name, new Map());
      fields = fields?.get(name);
    }
    return fields;
  }
}

function nameOf(key: AnyNode, isComputed: boolean): string | undefined {
  if (key.type === "Identifier" && !isComputed) return key.name;
  return key.type === "Literal" && !key.regex ? String(key.value) : undefined;
}

/** A method gets its object as `this`. */
function receiverOf(node: AnyNode): AnyNode | undefined {
  if (node.type !== "CallExpression" && node.type !== "TaggedTemplateExpression") return undefined;
  const callee = node.type === "CallExpression" ? node.callee : node.tag;
  const member = callee.type === "ChainExpression" ? callee.expression : callee;
  return member.type === "MemberExpression" ? member.object : undefined;
}
