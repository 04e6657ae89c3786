/** When two programs' outputs count as the same. */

export interface Agreement {
  /** A shell command that runs in an output, and prints what is compared. */
  summary: string;
  holds(a: string, b: string): boolean;
}

const RELATIVE_TOLERANCE = 1e-9;

export const SAME_LINES: Agreement = { summary: "cat part-* | sort | cksum", holds: (a, b) => a === b };

export const SAME_LINES_IN_ORDER: Agreement = { ...SAME_LINES, summary: "cat part-* | cksum" };

/** Each line is a key, a tab and a number. A sum of floats depends on its order, so the last digits may differ. */
export const NEARLY_SAME_NUMBERS: Agreement = {
  summary: "cat part-* | sort",
  holds: (a, b) => {
    const left = a.trimEnd().split("\n");
    const right = b.trimEnd().split("\n");
    return left.length === right.length && left.every((line, i) => isNear(line, right[i] ?? ""));
  },
};

function isNear(a: string, b: string): boolean {
  const [key, value] = a.split("\t");
  const [otherKey, otherValue] = b.split("\t");
  const difference = Math.abs(Number(value) - Number(otherValue));
  return key === otherKey && difference <= RELATIVE_TOLERANCE * Math.abs(Number(value));
}
