import type { VNode } from "preact";
import type { JobReport, ReducerRow, Skew } from "../../api/report.ts";
import { skewOf } from "../../platform/report/skew.ts";
import type { Brush, Point } from "./brush.ts";
import { describeBalance, describeSkew } from "./skew-words.ts";
import { Surface } from "./surface.tsx";
import { bytes, count, ofStep } from "./words.ts";

const LEFT = 62;
const TOP = 8;
const BOTTOM = 20;
const MIN_BAR = 2;
const MAX_BAR = 56;
const LABEL_GAP = 36;

interface Bars {
  /** Where reducers outnumber pixels, a bar is the largest of those that it stands for. */
  rows: (ReducerRow | undefined)[];
  total: number;
  slots: number;
  /** The pixels from one bar to the next. */
  step: number;
}

export function ReducerChart({ report }: { report: JobReport }): VNode | null {
  const skews = skewOf(report);
  const rows = rowsOf(report);
  if (rows.length === 0 && skews.length === 0) return null;
  const tipAt = ({ x }: Point, { clientWidth }: HTMLElement): VNode | undefined => {
    const bars = barsOf(rows, report, clientWidth);
    const row = bars.rows[Math.floor((x - LEFT) / bars.step)];
    return row && <Amounts row={row} isFinished={report.reducers.includes(row)} />;
  };
  return (
    <section class="reducers">
      <h2>Reducers</h2>
      {skews.length === 0 ? (
        <p class="quiet">{describeBalance(report)}</p>
      ) : (
        <div class="note warning">
          {skews.map((skew) => (
            <div key={`${skew.step} ${skew.task}`}>{describeSkew(skew)}</div>
          ))}
          <div class="quiet">If a few keys are hot, add a combine or split those keys.</div>
        </div>
      )}
      {rows.length > 0 && (
        <>
          <h3>{ofStep("Bytes per reducer", report.step)}</h3>
          <Surface
            label="The bytes that each reducer fetched"
            paint={(brush) => paintBars(brush, barsOf(rows, report, brush.width), report, skews)}
            tipAt={tipAt}
          />
        </>
      )}
    </section>
  );
}

function Amounts({
  row: [task, size, records, keys],
  isFinished,
}: {
  row: ReducerRow;
  isFinished: boolean;
}): VNode {
  return (
    <>
      <strong>{`reduce ${task}`}</strong>
      <div>{`${bytes(size)}, ${isFinished ? `${count(records, "record")}, ${count(keys, "key")}` : "still running"}`}</div>
    </>
  );
}

function isCurrent({ step, round }: Pick<Skew, "step" | "round">, report: JobReport): boolean {
  return step === report.step?.name && round === report.step?.round;
}

/** The finished reducers of the current step, and those that run and have fetched all of their input. */
function rowsOf(report: JobReport): ReducerRow[] {
  const running = report.attempts
    .filter(
      (attempt) => attempt.outcome === "running" && attempt.role === "reduce" && isCurrent(attempt, report),
    )
    .flatMap(({ task, bytes: size }): ReducerRow[] => (size === undefined ? [] : [[task, size, 0, 0]]));
  return [...running, ...report.reducers];
}

function barsOf(all: readonly ReducerRow[], { reduce }: JobReport, width: number): Bars {
  const total = all.reduce((most, [task]) => Math.max(most, task + 1), reduce?.total ?? 0);
  const slots = Math.max(Math.min(total, Math.floor((width - LEFT) / MIN_BAR)), 1);
  const rows: Bars["rows"] = [];
  for (const row of all) {
    const slot = Math.floor((row[0] * slots) / total);
    if (row[1] >= (rows[slot]?.[1] ?? 0)) rows[slot] = row;
  }
  return { rows, total, slots, step: Math.min((width - LEFT) / slots, MAX_BAR) };
}

function paintBars(
  { pen, width, height, colour }: Brush,
  bars: Bars,
  report: JobReport,
  skews: readonly Skew[],
): void {
  const { rows, total, slots, step } = bars;
  const skewed = new Set(skews.filter((skew) => isCurrent(skew, report)).map(({ task }) => task));
  const most = rows.reduce((max, row) => Math.max(max, row?.[1] ?? 0), 0);
  const median = report.spreads.reduceBytes?.median;
  const floor = height - BOTTOM;
  const yOf = (value: number): number => floor - ((floor - TOP) * value) / (most || 1);
  for (const [slot, row] of rows.entries()) {
    if (!row) continue;
    const tall = Math.max(floor - yOf(row[1]), 1);
    pen.fillStyle = colour(skewed.has(row[0]) ? "straggler" : "reduce");
    pen.fillRect(LEFT + slot * step, floor - tall, step > 4 ? step * 0.8 : step, tall);
  }
  pen.fillStyle = colour("quiet");
  pen.textAlign = "right";
  pen.fillText(bytes(most), LEFT - 8, TOP);
  if (median !== undefined) {
    if (yOf(median) > TOP + 12) pen.fillText("median", LEFT - 8, yOf(median));
    for (let x = LEFT; x < LEFT + slots * step; x += 6) pen.fillRect(x, Math.round(yOf(median)), 3, 1);
  }
  pen.textAlign = "center";
  for (let slot = 0; slot < slots && LEFT + slot * step < width - 16; slot += Math.ceil(LABEL_GAP / step))
    pen.fillText(String(Math.ceil((slot * total) / slots)), LEFT + (slot + 0.4) * step, floor + 12);
}
