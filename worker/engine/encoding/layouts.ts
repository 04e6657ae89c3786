/**
 * In the shuffle, an object names its layout, and not its fields. The id of a layout is a hash of its columns, so all maps
 * agree on it without a word. Each segment starts with a record that defines the layouts of its map.
 */
import { createHash } from "node:crypto";
import { KIB, MIB } from "../../../api/limits.ts";
import { assert, present } from "../../../platform/assert.ts";
import type { Column } from "./column.ts";
import { compileRow, type Row } from "./row-maker.ts";
import { columnsIn, signatureOf } from "./signature.ts";

/** Objects that are used as maps have ever new names. Those keep their names, and only a few are looked at. */
const MOST = { prefixes: 4096, nameChars: 256, layouts: 64, segmentBytes: 64 * KIB, outputBytes: 16 * MIB };
const USES_BEFORE_DEFINING = 2;
/** A double holds so many bits exactly. */
const ID_SHIFT = 64n - 53n;

export interface CellSource {
  read(): unknown;
}

export class Layout {
  readonly id: number;
  readonly columns: readonly Column[];
  readonly names: readonly string[];
  readonly isTyped: boolean;
  readonly signature: Buffer;
  #spread: ((row: Row) => unknown[]) | undefined;
  #make: ((cells: CellSource) => Row) | undefined;

  constructor(columns: readonly Column[]) {
    this.columns = columns;
    this.names = columns.map(({ name }) => name);
    this.isTyped = columns.some(({ type }) => type);
    this.signature = signatureOf(columns);
    this.id = Number(createHash("sha1").update(this.signature).digest().readBigUInt64BE() >> ID_SHIFT);
  }

  /** A read by a fixed name costs far less than one by a name that varies. A name enters the code only as a string literal. */
  cellsOf(row: Row): unknown[] {
    this.#spread ??= new Function(
      "row",
      `return [${this.names.map((name) => `row[${JSON.stringify(name)}]`)}];`,
    ) as (row: Row) => unknown[];
    return this.#spread(row);
  }

  /** Reads one cell for each column. */
  make(cells: CellSource): Row {
    this.#make ??= compileRow(
      ["cells"],
      this.names.map((name, place) => [name, place]),
      () => "cells.read()",
    );
    return this.#make(cells);
  }
}

/** Those that the attempt at hand can decode. A process runs one attempt at a time. */
const known = new Map<number, Layout>();
let last: Layout | undefined;
let lastLearned = "";

export function layoutWith(id: number): Layout {
  if (last?.id !== id) last = present(known.get(id), "the layout of an object");
  return last;
}

export function knowsLayouts(): boolean {
  return known.size > 0;
}

export function forgetLayouts(): void {
  known.clear();
  last = undefined;
  lastLearned = "";
}

/** Takes what `LayoutCatalog.close` gave. */
export function learnLayouts(definitions: string): void {
  // Most maps have the same.
  if (definitions === lastLearned) return;
  for (const line of definitions.split("\n")) learn(new Layout(columnsIn(line)));
  lastLearned = definitions;
}

function learn(layout: Layout): void {
  const same = known.get(layout.id) ?? layout;
  assert(same.signature.equals(layout.signature), "two layouts differ in their ids");
  known.set(layout.id, same);
}

/** The first names of an object. */
class Prefix {
  uses = 0;
  layout: Layout | undefined;
  readonly longer = new Map<string, Prefix>();
  /** What followed it last time. */
  likely: Prefix | undefined;
  readonly name: string;
  readonly shorter: Prefix | undefined;

  constructor(name = "", shorter?: Prefix) {
    this.name = name;
    this.shorter = shorter;
  }

  get columns(): Column[] {
    const columns: Column[] = [];
    for (let prefix: Prefix = this; prefix.shorter; prefix = prefix.shorter)
      columns.push({ name: prefix.name });
    return columns.reverse();
  }
}

/** The layouts of one map's output. They follow from its records alone, so each attempt writes the same bytes. */
export class LayoutCatalog {
  readonly #empty = new Prefix();
  readonly #tables = new WeakMap<readonly Column[], Layout | undefined>();
  readonly #layouts = new Map<number, Layout>();
  #prefixes = 0;
  #bytesLeft: number;

  constructor(segments: number) {
    this.#bytesLeft = Math.min(MOST.outputBytes / segments, MOST.segmentBytes);
  }

  /** Gives one line for each layout, or undefined if there is none. It defines no more after that. */
  close(): Buffer | undefined {
    this.#bytesLeft = 0;
    const lines = Array.from(this.#layouts.values(), ({ signature }) => signature.toString());
    return lines.length > 0 ? Buffer.from(lines.join("\n")) : undefined;
  }

  /** For a plain object, without its undefined fields. Undefined if it must name them itself. */
  ofObject(fields: Record<string, unknown>): Layout | undefined {
    let prefix: Prefix | undefined = this.#empty;
    for (const name in fields) {
      if (fields[name] === undefined) continue;
      prefix = prefix.likely?.name === name ? prefix.likely : this.#extend(prefix, name, fields);
      if (!prefix) return undefined;
    }
    if (prefix.layout || prefix === this.#empty) return prefix.layout;
    if (++prefix.uses === USES_BEFORE_DEFINING) prefix.layout = this.#define(prefix.columns);
    return prefix.layout;
  }

  ofTable(columns: readonly Column[]): Layout | undefined {
    if (!this.#tables.has(columns)) this.#tables.set(columns, this.#define(columns));
    return this.#tables.get(columns);
  }

  #extend(prefix: Prefix, name: string, fields: object): Prefix | undefined {
    if (!prefix.longer.has(name)) {
      const isOrdinary = name.length <= MOST.nameChars && name.isWellFormed() && Object.hasOwn(fields, name);
      if (this.#prefixes === MOST.prefixes || !isOrdinary) return undefined;
      prefix.longer.set(name, new Prefix(name, prefix));
      this.#prefixes++;
    }
    prefix.likely = prefix.longer.get(name);
    return prefix.likely;
  }

  #define(columns: readonly Column[]): Layout | undefined {
    if (this.#layouts.size === MOST.layouts) return undefined;
    const layout = new Layout(columns);
    if (!this.#layouts.has(layout.id)) {
      if (layout.signature.length >= this.#bytesLeft) return undefined;
      this.#bytesLeft -= layout.signature.length + 1;
    }
    learn(layout);
    this.#layouts.set(layout.id, layout);
    return layout;
  }
}
