export type RowMaker = (cells: ArrayLike<unknown>) => Record<string, unknown>;

/** A field of a row, and where among the cells its value is. Without a place it is null. */
export type FieldPlace = readonly [name: string, place: number | undefined];

/**
 * Compiles one object literal for a table's rows, which gives them all one shape at the cost of one allocation. A name enters
 * the code only as a string literal.
 */
export function rowMaker(fields: readonly FieldPlace[]): RowMaker {
  const members = fields.map(([name, place]) => {
    // In brackets, this one name is a field like any other, and does not set the prototype.
    const key = name === "__proto__" ? '["__proto__"]' : JSON.stringify(name);
    return `${key}: ${place === undefined ? "null" : `cells[${place}]`}`;
  });
  return new Function("cells", `return { ${members.join(", ")} };`) as RowMaker;
}
