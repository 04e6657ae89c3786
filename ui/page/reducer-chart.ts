import type { JobReport, ReducerRow } from "../../api/report.ts";
import { skewedReducers } from "../../platform/report/analysis.ts";
import { el, fill } from "./dom.ts";
import { type Brush, Surface } from "./surface.ts";
import { bytes, count, number, ofStep } from "./words.ts";

const LEFT = 62;
const TOP = 8;
const BOTTOM = 20;
const MIN_BAR = 2;
const MAX_BAR = 56;
const LABEL_GAP = 36;

export class ReducerChart {
  readonly #surface = new Surface((brush) => this.#paint(brush));
  readonly #title = el("h2");
  readonly #verdict = el("p");
  readonly element = el("section.reducers", this.#title, this.#verdict, this.#surface.element);
  #report: JobReport | undefined;
  #skewed = new Set<ReducerRow>();
  /** Where reducers outnumber pixels, a bar is the largest of those that it stands for. */
  #bars: (ReducerRow | undefined)[] = [];
  #step = 1;

  constructor() {
    const surface = this.#surface;
    surface.canvas.ariaLabel = "The bytes that each reducer fetched";
    surface.canvas.addEventListener("pointermove", (event) => {
      const point = surface.pointOf(event);
      const row = this.#bars[Math.floor((point.x - LEFT) / this.#step)];
      surface.tell(point, row && el("strong", `reduce ${row[0]}`), row && el("div", amountsOf(row)));
    });
  }

  update(report: JobReport): void {
    this.#report = report;
    const skewed = skewedReducers(report);
    this.#skewed = new Set(skewed);
    this.element.hidden = report.reducers.length === 0;
    this.#verdict.className = skewed.length > 0 ? "note warning" : "quiet";
    fill(this.#title, ofStep("Bytes per reducer", report.step));
    fill(this.#verdict, verdictOf(report, skewed));
    this.#surface.repaint();
  }

  #paint(brush: Brush): void {
    const { pen, width, height, colour } = brush;
    const { reducers = [], reduce, spreads } = this.#report ?? {};
    const total = Math.max(reduce?.total ?? 0, (reducers.at(-1)?.[0] ?? 0) + 1);
    const slots = Math.max(Math.min(total, Math.floor((width - LEFT) / MIN_BAR)), 1);
    const step = Math.min((width - LEFT) / slots, MAX_BAR);
    const { max = 0, median = 0 } = spreads?.reduceBytes ?? {};
    const floor = height - BOTTOM;
    const yOf = (value: number): number => floor - ((floor - TOP) * value) / (max || 1);
    this.#bars = largestOfEach(reducers, total, slots);
    this.#step = step;

    const usual = colour("reduce");
    const skewed = colour("straggler");
    for (const [slot, row] of this.#bars.entries()) {
      if (!row) continue;
      const tall = Math.max(floor - yOf(row[1]), 1);
      pen.fillStyle = this.#skewed.has(row) ? skewed : usual;
      pen.fillRect(LEFT + slot * step, floor - tall, step > 4 ? step * 0.8 : step, tall);
    }
    pen.fillStyle = colour("quiet");
    pen.textAlign = "right";
    pen.fillText(bytes(max), LEFT - 8, TOP);
    if (yOf(median) > TOP + 12) pen.fillText("median", LEFT - 8, yOf(median));
    for (let x = LEFT; x < LEFT + slots * step; x += 6) pen.fillRect(x, Math.round(yOf(median)), 3, 1);
    pen.textAlign = "center";
    for (let slot = 0; slot < slots && LEFT + slot * step < width - 16; slot += Math.ceil(LABEL_GAP / step))
      pen.fillText(String(Math.ceil((slot * total) / slots)), LEFT + (slot + 0.4) * step, floor + 12);
  }
}

function largestOfEach(
  rows: readonly ReducerRow[],
  total: number,
  slots: number,
): (ReducerRow | undefined)[] {
  const bars: (ReducerRow | undefined)[] = [];
  for (const row of rows) {
    const slot = Math.floor((row[0] * slots) / total);
    if (row[1] >= (bars[slot]?.[1] ?? 0)) bars[slot] = row;
  }
  return bars;
}

function amountsOf([, size, records, keys]: ReducerRow): string {
  return `${bytes(size)}, ${count(records, "record")}, ${count(keys, "key")}`;
}

function verdictOf({ spreads, reduce, reducers, omitted }: JobReport, skewed: readonly ReducerRow[]): string {
  const [worst] = skewed;
  const { median = 0, max = 0 } = spreads.reduceBytes ?? {};
  const done = reducers.length + (omitted.reducers ?? 0);
  const sofar = done < (reduce?.total ?? 0) ? ` among the ${number(done)} that finished` : "";
  if (!worst) return `No skew${sofar}: the median is ${bytes(median)}, and the most ${bytes(max)}.`;
  const times =
    median > 0
      ? `${number(Number((worst[1] / median).toFixed(1)))} times the median`
      : "while most got nothing";
  const others = skewed.length > 1 ? ` ${count(skewed.length - 1, "other")} got over twice the median.` : "";
  const advice = "If a few keys are hot, add a combine or split those keys.";
  return `Skew: reduce ${worst[0]} got ${bytes(worst[1])} in ${count(worst[3], "key")}, ${times}.${others} ${advice}`;
}
