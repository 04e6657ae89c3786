export type Row = Record<string, unknown>;
export type RowMaker = (cells: ArrayLike<unknown>) => Row;

/** A field of a row, and where among the cells its value is. Without a place it is null. */
export type FieldPlace = readonly [name: string, place: number | undefined];

export function rowMaker(fields: readonly FieldPlace[]): RowMaker {
  return compileRow(["cells"], fields, (place) => `cells[${place}]`);
}

/**
 * Compiles one object literal for a table's rows, which gives them all one shape at the cost of one allocation. `cellAt` gives
 * the code that reads a cell from the parameters. A name enters the code only as a string literal.
 */
export function compileRow<Maker extends (...parameters: never[]) => Row>(
  parameters: readonly string[],
  fields: readonly FieldPlace[],
  cellAt: (place: number) => string,
): Maker {
  const members = fields.map(([name, place]) => {
    // In brackets, this one name is a field like any other, and does not set the prototype.
    const key = name === "__proto__" ? '["__proto__"]' : JSON.stringify(name);
    return `${key}: ${place === undefined ? "null" : cellAt(place)}`;
  });
  return new Function(...parameters, `return { ${members.join(", ")} };`) as Maker;
}
