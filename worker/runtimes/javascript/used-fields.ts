/** Finds the fields of its row that a function can read, so that a reader need not make the others. In any doubt, it is all. */
import {
  type AnyNode,
  type Function as FunctionNode,
  type MemberExpression,
  type ObjectPattern,
  parseExpressionAt,
} from "acorn";

/** Through these, code reaches a parameter without naming it. */
const BACK_DOORS = ["arguments", "eval"];

/** Undefined if the row may be used as a whole. */
export function usedFieldsOf(source: string): Set<string> | undefined {
  const parsed = parseFunction(source);
  if (!parsed) return undefined;
  const [row, ...others] = parsed.params;
  const search = new FieldSearch(row?.type === "Identifier" ? row.name : undefined);
  if (row?.type === "ObjectPattern") search.destructure(row);
  else if (row && row.type !== "Identifier") return undefined;
  for (const node of [...others, parsed.body]) search.visit(node);
  return search.isUsedWhole ? undefined : search.fields;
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
  readonly fields = new Set<string>();
  isUsedWhole = false;
  readonly #row: string | undefined;

  constructor(row: string | undefined) {
    this.#row = row;
  }

  visit(node: AnyNode): void {
    if (node.type === "Identifier") {
      this.isUsedWhole ||= node.name === this.#row || BACK_DOORS.includes(node.name);
    } else if (node.type === "MemberExpression") {
      this.#visitMember(node);
    } else if (
      node.type === "VariableDeclarator" &&
      node.id.type === "ObjectPattern" &&
      this.#isRow(node.init)
    ) {
      this.destructure(node.id);
    } else if (node.type === "Property" && !node.computed) {
      this.visit(node.value);
    } else {
      this.isUsedWhole ||= this.#callsMethodOfRow(node);
      for (const child of Object.values(node).flat()) if (typeof child?.type === "string") this.visit(child);
    }
  }

  destructure({ properties }: ObjectPattern): void {
    for (const property of properties) {
      if (property.type === "RestElement") {
        this.isUsedWhole = true;
        return;
      }
      this.#use(property.key, property.computed);
      this.visit(property.value);
    }
  }

  #visitMember({ object, property, computed }: MemberExpression): void {
    if (this.#isRow(object)) {
      this.#use(property, computed);
      return;
    }
    this.visit(object);
    if (computed) this.visit(property);
  }

  #use(key: AnyNode, isComputed: boolean): void {
    if (key.type === "Identifier" && !isComputed) this.fields.add(key.name);
    else if (key.type === "Literal" && !key.regex) this.fields.add(String(key.value));
    else this.isUsedWhole = true;
  }

  /** A method gets the row as `this`. */
  #callsMethodOfRow(node: AnyNode): boolean {
    if (node.type !== "CallExpression" && node.type !== "TaggedTemplateExpression") return false;
    const callee = node.type === "CallExpression" ? node.callee : node.tag;
    const member = callee.type === "ChainExpression" ? callee.expression : callee;
    return member.type === "MemberExpression" && this.#isRow(member.object);
  }

  #isRow(node: AnyNode | null | undefined): boolean {
    return node?.type === "Identifier" && node.name === this.#row;
  }
}
