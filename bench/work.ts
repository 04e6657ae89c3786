import { resolve } from "node:path";
import type { Agreement } from "./agreement.ts";
import type { Contender } from "./contenders.ts";
import type { Inputs } from "./inputs.ts";

export interface Work {
  title: string;
  /** Default: the same lines, in any order. */
  agreement?: Agreement;
  /** The released commit cannot run it. */
  hasSteps?: boolean;
  /** Nor can it run this. */
  hasPythonModule?: boolean;
  /** A peer makes its input, or it imports a package that is installed with the peers. */
  needsPeers?: boolean;
  /** Part of the CPU time is that of the job's own programs. */
  runsCommands?: boolean;
  /** Each is compared with the first. */
  contenders(inputs: Inputs, scale: number): Promise<Contender[]>;
}

export function moduleOf(name: string): object {
  return { path: resolve("bench/jobs", `${name}.js`) };
}
