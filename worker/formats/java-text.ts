/** Values as Java prints them, which is how Hadoop writes them to a text part. */

/** `digits` are the shortest that tell the number from its neighbours, in any notation. */
export function javaDouble(value: number, digits: number = value): string {
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  const withPoint = (text: string): string => (text.includes(".") ? text : `${text}.0`);
  if (Math.abs(digits) >= 1e-3 && Math.abs(digits) < 1e7) return withPoint(String(digits));
  const [mantissa = "", exponent] = digits.toExponential().split("e");
  return `${withPoint(mantissa)}E${Number(exponent)}`;
}

export function javaFloat(value: number): string {
  let precision = 1;
  while (precision < 9 && Math.fround(Number(value.toPrecision(precision))) !== value) precision++;
  return javaDouble(value, Number(value.toPrecision(precision)));
}

export function javaBytes(bytes: Buffer): string {
  return bytes.toString("hex").replace(/..(?!$)/g, "$& ");
}
