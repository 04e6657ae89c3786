/** Loads an attempt's code, in whichever language. Python's side is loaded only for a job that has some. */
import type { Attempt } from "../attempt/attempt.ts";
import type { UserModule } from "../attempt/user-module.ts";
import { wholeFloats } from "../engine/encoding/whole-float.ts";
import { type Importer, importerFor, loadModule, namesInStep } from "./javascript/load-module.ts";

export class CodeLoader {
  readonly #attempt: Attempt;
  readonly #scratch: string;
  readonly #importer: Importer;

  constructor(attempt: Attempt, scratch: string) {
    this.#attempt = attempt;
    this.#scratch = scratch;
    this.#importer = importerFor(scratch, attempt.assignment.attempt.id);
  }

  async load(): Promise<UserModule> {
    const { code, question } = this.#attempt.config;
    const { functions: place } = code;
    this.#settleFloats();
    if (place === undefined || !this.#isPython(place)) return loadModule(code, this.#importer);
    const { inputFormat, outputFormat } = await loadModule(
      { ...code, functions: undefined, export: undefined },
      this.#importer,
    );
    if (question && question.kind !== "keys") return { inputFormat, outputFormat };
    const { loadPython } = await import("./python/module.ts");
    return { ...(await loadPython(this.#attempt, place, this.#scratch)), inputFormat, outputFormat };
  }

  /** For each step, its functions and the names that were perhaps meant as such. */
  async namesIn(place: number, steps: readonly string[]): Promise<(string[] | null)[]> {
    if (this.#isPython(place))
      return (await import("./python/module.ts")).namesInPython(this.#attempt, place, steps, this.#scratch);
    const exports = await this.#importer(place);
    return steps.map((name) => namesInStep(exports, name));
  }

  #isPython(place: number): boolean {
    return this.#attempt.config.modules[place]?.python !== undefined;
  }

  #settleFloats(): void {
    const { config, assignment } = this.#attempt;
    const { code, commands, modules, reducers, writesOutput } = config;
    const { role } = assignment.attempt;
    const hasJavaScript = code.functions !== undefined && !this.#isPython(code.functions);
    const isOutput = writesOutput && (role === "reduce" || reducers === 0);
    wholeFloats.mayOccur = modules.some(({ python }) => python);
    wholeFloats.areDecoded =
      !hasJavaScript && !commands[role] && !(isOutput && code.outputFormat !== undefined);
    wholeFloats.areEncoded = !isOutput;
  }
}
