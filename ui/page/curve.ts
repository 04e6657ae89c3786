/** The vertical scale of a loop's curve. */
export interface CurveScale {
  least: number;
  most: number;
  isLogarithmic: boolean;
  /** From 0 at the bottom to 1 at the top. */
  heightOf(value: number): number;
}

/** A counter that converges spans powers of ten, and would lie flat on an even scale after a few rounds. */
const LOGARITHMIC_RATIO = 100;

/** On a logarithmic scale, a value of 0 lies at the bottom. */
export function curveScaleOf(values: readonly number[], threshold: number): CurveScale {
  const all = [...values, threshold];
  const positive = all.filter((value) => value > 0);
  const most = Math.max(...all);
  const isLogarithmic = all.every((value) => value >= 0) && most > LOGARITHMIC_RATIO * Math.min(...positive);
  const hasZero = all.includes(0);
  // With a power of ten of room below the least, so that 0 is not mistaken for it.
  const floor = Math.min(...positive) / (hasZero ? 10 : 1);
  const place = (value: number): number => (isLogarithmic ? Math.log(Math.max(value, floor)) : value);
  const least = Math.min(...all);
  const span = place(most) - place(least);
  return {
    least,
    most,
    isLogarithmic,
    heightOf: (value) => (span > 0 ? (place(value) - place(least)) / span : 0),
  };
}
