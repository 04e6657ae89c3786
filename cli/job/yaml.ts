/**
 * Reads YAML that a user wrote. The library bounds aliases by their number, which refuses a small anchor that is used
 * often, and looks each one up in time that grows with that number. So aliases are resolved here, and bounded by size.
 */
import { isAlias, isCollection, isNode, isPair, isScalar, parseAllDocuments } from "yaml";
import { KIB, LIMITS } from "../../api/limits.ts";

/** A node without aliases, and about how many characters it would take if written out. */
interface Expanded {
  node: unknown;
  size: number;
}

/** The documents of a file, without the empty ones. */
export function parseYaml(bytes: Uint8Array): unknown[] {
  const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  const documents = parseAllDocuments(text, { merge: true });
  const [error] = documents.flatMap((document) => document.errors);
  if (error) throw error;
  const expander = new AliasExpander();
  for (const document of documents) expander.expandDocument(document.contents);
  return documents.map((document): unknown => document.toJS()).filter((document) => document !== null);
}

class AliasExpander {
  /** An anchor has no value until its node has ended. */
  readonly #anchors = new Map<string, Expanded | undefined>();
  #addedSize = 0;

  /** Puts the anchored node in the place of each alias. */
  expandDocument(contents: unknown): void {
    this.#anchors.clear();
    this.#expand(contents);
  }

  #expand(node: unknown): Expanded {
    if (isAlias(node)) return this.#resolve(node.source);
    const anchor = isNode(node) ? node.anchor : undefined;
    if (anchor) this.#anchors.set(anchor, undefined);
    const expanded = { node, size: 1 + this.#expandContent(node) };
    // A node inside this one may have taken the name over.
    if (anchor && !this.#anchors.get(anchor)) this.#anchors.set(anchor, expanded);
    return expanded;
  }

  /** Returns the content's size. */
  #expandContent(node: unknown): number {
    if (isScalar(node)) return node.source?.length ?? 0;
    if (isPair(node)) {
      const key = this.#expand(node.key);
      const value = this.#expand(node.value);
      node.key = key.node;
      node.value = value.node;
      return key.size + value.size;
    }
    if (!isCollection(node)) return 0;
    const items = node.items.map((item) => this.#expand(item));
    node.items = items.map((item) => item.node);
    return items.reduce((sum, item) => sum + item.size, 0);
  }

  #resolve(name: string): Expanded {
    const expanded = this.#anchors.get(name);
    if (!expanded) throw new Error(`the alias *${name} must come after the whole value that &${name} marks.`);
    this.#addedSize += expanded.size;
    if (this.#addedSize <= LIMITS.aliasBytes) return expanded;
    throw new Error(
      `its aliases, such as *${name}, stand for more than ${LIMITS.aliasBytes / KIB} KiB, which no spec can hold. Use fewer.`,
    );
  }
}
