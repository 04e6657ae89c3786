const UNITS: Readonly<Record<string, number>> = {
  "": 1,
  m: 1e-3,
  k: 1e3,
  M: 1e6,
  G: 1e9,
  T: 1e12,
  P: 1e15,
  Ki: 2 ** 10,
  Mi: 2 ** 20,
  Gi: 2 ** 30,
  Ti: 2 ** 40,
  Pi: 2 ** 50,
};

/** A Kubernetes quantity that counts bytes. */
export const SIZE_PATTERN = /^[0-9]+(\.[0-9]+)?([kMGTP]|[KMGTP]i)?$/;

/** The value of a Kubernetes quantity, or NaN. */
export function parseQuantity(quantity: string | number): number {
  if (typeof quantity === "number") return quantity;
  const [, digits, unit = ""] = /^([0-9.]+(?:e[0-9]+)?)([a-zA-Z]*)$/.exec(quantity) ?? [];
  return Number(digits) * (UNITS[unit] ?? Number.NaN);
}

export function parseBytes(quantity: string | number): number {
  return Math.ceil(parseQuantity(quantity));
}
