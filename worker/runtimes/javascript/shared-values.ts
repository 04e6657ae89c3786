/** `ctx.shared`. */
import { permanent } from "../../../api/job-error.ts";
import { isThenable } from "../../attempt/user-module.ts";

export class SharedValues {
  readonly #values = new Map<string, unknown>();

  get isEmpty(): boolean {
    return this.#values.size === 0;
  }

  readonly get = <Shared>(name: string, make: () => Shared): Shared => {
    if (typeof name !== "string" || typeof make !== "function")
      throw permanent(new TypeError("ctx.shared takes a name, and a function that makes the value."));
    if (this.#values.has(name)) return this.#values.get(name) as Shared;
    const value = make();
    this.#values.set(name, value);
    if (isThenable(value)) value.then(undefined, () => this.#values.delete(name));
    return value;
  };
}

let current: { owner: string; values: SharedValues } | undefined;

/** A process holds those of one step and round. */
export function sharedValuesOf({ name, round }: { name: string; round: number }): SharedValues {
  const owner = `${name}.${round}`;
  if (current?.owner !== owner) current = { owner, values: new SharedValues() };
  return current.values;
}
