import { present } from "../../../platform/assert.ts";

/** Of the records that went to Python at one time, what is needed to blame one. */
export interface Delivery {
  count: number;
  placeOf(index: number): string;
  /** Skips it as bad, or else throws. */
  skip?(index: number, error: Error): Promise<void>;
}

/** Python knows a record by its position among all that it was sent. These are the deliveries that it may still speak of. */
export class Deliveries {
  /** That of the next record. */
  position = 0;
  readonly #held: { first: number; delivery: Delivery }[] = [];

  add(delivery: Delivery): void {
    this.#held.push({ first: this.position, delivery });
    this.position += delivery.count;
  }

  forgetBefore(position: number): void {
    while (this.#held[0] && this.#held[0].first + this.#held[0].delivery.count <= position)
      this.#held.shift();
  }

  placeOf(position: number): string | undefined {
    const found = this.#find(position);
    return found?.delivery.placeOf(position - found.first);
  }

  skip(position: number, error: Error): Promise<void> {
    const { first, delivery } = present(this.#find(position), "a bad record's delivery");
    return present(delivery.skip, "a way to skip a record")(position - first, error);
  }

  /** After a crash, only this much is known. */
  get latestPlace(): string | undefined {
    const delivery = this.#held[0]?.delivery;
    const others = this.position - (this.#held[0]?.first ?? 0) - 1;
    return delivery && `${delivery.placeOf(0)}${others > 0 ? `, or one of the next ${others}` : ""}`;
  }

  #find(position: number): { first: number; delivery: Delivery } | undefined {
    return this.#held.find(({ first, delivery }) => position >= first && position < first + delivery.count);
  }
}
