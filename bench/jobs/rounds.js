import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

export const words = {
  map(line, ctx) {
    for (const word of line.split(" ")) ctx.emit(word, 1);
  },
  combine: (a, b) => a + b,
};

/** A whole map and reduce, whose result is the same in each round. */
export const again = {
  map: ({ key, value }, ctx) => ctx.emit(key, value),
  reduce(word, counts, ctx) {
    for (const count of counts) ctx.emit(word, count);
  },
  cleanup({ role, task, step, params, count }) {
    const rounds = step.round + 1;
    if (role !== "reduce" || task.index > 0 || !params.measureAfter?.includes(rounds)) return;
    // The rest of the temporary folder is Node's compile cache.
    const podFolders = readdirSync(params.temporary).filter((name) => name.startsWith("mapreduce-"));
    for (const name of podFolders) count(`scratch after ${rounds}`, bytesAt(join(params.temporary, name)));
  },
};

function bytesAt(path) {
  try {
    const stats = statSync(path);
    if (!stats.isDirectory()) return stats.size;
    return readdirSync(path).reduce((sum, name) => sum + bytesAt(join(path, name)), 0);
  } catch (error) {
    // The workers drop files while they are counted.
    if (error.code === "ENOENT") return 0;
    throw error;
  }
}
