import { CR, find, isUtf8, LF } from "./text";

/** A cell is its start and its end, without its quotes and as distances from the line's start, and then its form. */
const CELL_BYTES: usize = 12;
const BARE = 0;
const QUOTED = 1;
const HAS_DOUBLED_QUOTES = 2;
const IRREGULAR = 0;

/**
 * Lists the cells of a line that is one whole row of RFC 4180 in UTF-8, and returns their number. For any other line, or one
 * with too many cells, it returns 0. `quote` is negative where there is none.
 */
export function splitCsv(start: usize, end: usize, delimiter: i32, quote: i32, cells: usize, most: i32): i32 {
  if (!isUtf8(start, end)) return IRREGULAR;
  let at = start;
  for (let count = 0; count < most; count++) {
    const cell = cells + CELL_BYTES * count;
    if (at < end && <i32>load<u8>(at) === quote) {
      at = listQuoted(cell, start, at + 1, end, quote) + 1;
      if (at > end || (at < end && <i32>load<u8>(at) !== delimiter)) return IRREGULAR;
    } else {
      const cellEnd = find(at, end, delimiter);
      list(cell, at - start, cellEnd - start, BARE);
      at = cellEnd;
    }
    if (at === end) return count + 1;
    at++;
  }
  return IRREGULAR;
}

/** Returns the address of the closing quote, or `end`. */
function listQuoted(cell: usize, line: usize, start: usize, end: usize, quote: i32): usize {
  let form = QUOTED;
  let close = find(start, end, quote);
  while (close + 1 < end && <i32>load<u8>(close + 1) === quote) {
    form = HAS_DOUBLED_QUOTES;
    close = find(close + 2, end, quote);
  }
  list(cell, start - line, close - line, form);
  return close;
}

function list(cell: usize, start: usize, end: usize, form: i32): void {
  store<usize>(cell, start);
  store<usize>(cell, end, 4);
  store<i32>(cell, form, 8);
}

/** Whether a quoted cell is open at the end of some lines. Text after a closing quote is taken to run up to the next delimiter. */
export function endsInQuotes(start: usize, end: usize, delimiter: i32, quote: i32, startsOpen: bool): bool {
  let isOpen = startsOpen;
  for (let at = find(start, end, quote); at < end; at = find(at + 1, end, quote)) {
    if (!isOpen) isOpen = at === start || endsCell(<i32>load<u8>(at - 1), delimiter);
    else if (at + 1 < end && <i32>load<u8>(at + 1) === quote) at++;
    else isOpen = false;
  }
  return isOpen;
}

function endsCell(byte: i32, delimiter: i32): bool {
  return byte === delimiter || byte === LF || byte === CR;
}
