/**
 * A sum of doubles that is rounded only once, so it does not depend on the order of its terms, and a term can be taken
 * out again. It is held as doubles that do not overlap, the smallest first, as in Shewchuk's expansions.
 */
export class ExactSum {
  #parts: number[] = [];

  add(term: number): void {
    let carried = term;
    let kept = 0;
    for (const part of this.#parts) {
      const [sum, error] = twoSum(carried, part);
      if (error !== 0) this.#parts[kept++] = error;
      carried = sum;
    }
    this.#parts.length = kept;
    this.#parts.push(carried);
  }

  /** The double nearest to the sum. It is not finite if the sum has ever overflowed. */
  get value(): number {
    const smaller = [...this.#parts];
    let total = smaller.pop() ?? 0;
    for (let part = smaller.pop(); part !== undefined; part = smaller.pop()) {
      const [sum, error] = twoSum(total, part);
      total = sum;
      if (error !== 0) return breakTie(total, error, smaller.at(-1) ?? 0);
    }
    return total;
  }
}

/** The rounded sum, and exactly what the rounding lost. */
function twoSum(a: number, b: number): [sum: number, error: number] {
  const sum = a + b;
  const ofB = sum - a;
  return [sum, a - (sum - ofB) + (b - ofB)];
}

/** An error of exactly half a step was rounded to even, but the rest of the sum may lie on the other side. */
function breakTie(total: number, error: number, rest: number): number {
  const neighbour = total + 2 * error;
  const isTie = neighbour - total === 2 * error;
  return isTie && Math.sign(rest) === Math.sign(error) ? neighbour : total;
}
