/** Python tells 2.0 from 2. This keeps them apart on the way from one Python function of a job to the next. */

/** To all but the encoding of values, it is its number. */
export class WholeFloat {
  readonly value: number;

  constructor(value: number) {
    this.value = value;
  }

  toJSON(): number {
    return this.value;
  }
}

/** What the attempt at hand does with them. A process runs one attempt at a time. */
export const wholeFloats = {
  /** No JavaScript and no command sees its values. */
  areDecoded: false,
  /** Its records stay within the job. */
  areEncoded: false,
  /** The bytes that it reads may hold them. */
  mayOccur: false,
};
