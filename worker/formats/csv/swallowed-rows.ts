/** A stray quote at the start of a cell swallows all rows up to the next quote, and may leave a row of the right width. */

const LINE = /[^\r\n]+/g;

/**
 * Whether each line of a row would, without quotes, be a row of its own. Commas are common in the text of a cell, and
 * other delimiters are not, so with commas it takes one more line to tell.
 */
export function swallowsRows(text: string, width: number, delimiter: string): boolean {
  let lines = 0;
  for (const [line] of text.matchAll(LINE)) {
    if (line.split(delimiter, width + 1).length !== width) return false;
    lines++;
  }
  return width > 1 && lines >= (delimiter === "," ? 3 : 2);
}
