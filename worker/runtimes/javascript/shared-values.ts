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

/** The supervisor ends a process that has any before another step or round, so all that they hold is freed. */
export const sharedValues: SharedValues = new SharedValues();
