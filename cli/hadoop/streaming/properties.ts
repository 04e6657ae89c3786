/** A job's properties, read as Hadoop's Configuration reads them. */
import { refusal } from "./arguments.ts";
import { NEW_NAMES } from "./old-names.ts";

export type Property = readonly [name: string, value: string];
export type Environment = Readonly<Record<string, string | undefined>>;

const MAX_EXPANSIONS = 20;
const REFERENCE = /\$\{([^}$ ]+)\}/g;

export class Properties {
  readonly #values = new Map<string, string>();
  readonly #env: Environment;

  /** A later value replaces an earlier one, under either of its names. An empty one never reaches Hadoop's tasks. */
  constructor(properties: readonly Property[], env: Environment) {
    for (const [name, value] of properties) {
      if (value === "") this.#values.delete(newName(name.trim()));
      else this.#values.set(newName(name.trim()), value);
    }
    this.#env = env;
  }

  text(name: string): string | undefined {
    let text = this.#values.get(name);
    for (let count = 0; text !== undefined; count++) {
      const found = [...text.matchAll(REFERENCE)].find((match) => this.#replacement(match) !== match[0]);
      if (!found) break;
      if (count === MAX_EXPANSIONS) throw refusal(`${name} refers to other properties without end.`);
      text = text.replace(found[0], () => this.#replacement(found));
    }
    return text;
  }

  /** A class, a list or another value around which spaces mean nothing. */
  word(name: string): string | undefined {
    return this.text(name)?.trim() || undefined;
  }

  integer(name: string): number | undefined {
    const text = this.word(name);
    return text === undefined ? undefined : parseInteger(text, name);
  }

  /** Hadoop takes anything but these two words for the default. */
  boolean(name: string): boolean | undefined {
    const text = this.word(name)?.toLowerCase();
    return text === "true" || text === "false" ? text === "true" : undefined;
  }

  get all(): Property[] {
    return [...this.#values.keys()].map((name) => [name, this.text(name) ?? ""]);
  }

  #replacement([whole, name = ""]: RegExpMatchArray): string {
    const [, variable, fallback] = /^env\.(\w+)(?::?-(.*))?$/.exec(name) ?? [];
    const value = variable ? (this.#env[variable] ?? fallback) : this.#values.get(newName(name));
    return value ?? whole;
  }
}

function newName(name: string): string {
  return NEW_NAMES.get(name) ?? name;
}

export function withOldNames(properties: readonly Property[]): Property[] {
  const values = new Map(properties);
  const old = [...NEW_NAMES].flatMap(([oldName, name]): Property[] => {
    const value = values.get(name);
    return value === undefined ? [] : [[oldName, value]];
  });
  return [...values, ...old];
}

export function parseInteger(text: string, what: string): number {
  if (!/^([+-]?\d+|0x[\da-f]+)$/i.test(text)) throw refusal(`${what} is "${text}". Give a whole number.`);
  // Java's largest long is a common way to say "no limit".
  return Math.min(Number(text), Number.MAX_SAFE_INTEGER);
}
