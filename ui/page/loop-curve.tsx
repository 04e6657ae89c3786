import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { LoopRecord } from "../../api/report.ts";
import type { Brush, Point } from "./brush.ts";
import { numberTitles, Table } from "./controls.tsx";
import { curveScaleOf } from "./curve.ts";
import { Surface } from "./surface.tsx";
import { number } from "./words.ts";

const LEFT = 62;
const RIGHT = 14;
const TOP = 8;
const BOTTOM = 24;
const LABEL_GAP = 36;
/** Dots that are closer than this would only thicken the line. */
const DOT_GAP = 8;

/** A loop's counter over its rounds, beside the value at which the loop ends. */
export function LoopCurve({ loop }: { loop: LoopRecord }): VNode | null {
  const { step, counter, above, maxRounds, rounds } = loop;
  const [showsValues, setShowsValues] = useState(false);
  const last = rounds.at(-1);
  if (!last) return null;
  const tipAt = ({ x }: Point, { clientWidth }: HTMLElement): string => {
    const wanted = (x - LEFT) / stepOf(loop, clientWidth);
    const [round, value] = rounds.find(([each]) => each >= wanted - 0.5) ?? last;
    return `Round ${round}: ${number(value)}`;
  };
  return (
    <section class="loop">
      <h2 class="wraps">{`${counter} in each round of ${step}`}</h2>
      <p class="quiet">
        {`${number(last[1])} after round ${last[0]}. The loop goes on while it is above ${number(above)}, for at most ${number(maxRounds)} rounds.`}
      </p>
      <Surface label={`The curve of ${counter}`} paint={(brush) => paintCurve(brush, loop)} tipAt={tipAt} />
      <details onToggle={(event) => setShowsValues(event.currentTarget.open)}>
        <summary>Each round</summary>
        {showsValues && (
          <div class="rounds">
            <Table head={["Round", ...numberTitles(counter)]}>
              {rounds.map(([round, value]) => (
                <tr key={round}>
                  <td>{round}</td>
                  <td class="number">{number(value)}</td>
                </tr>
              ))}
            </Table>
          </div>
        )}
      </details>
    </section>
  );
}

/** The pixels from one round to the next. */
function stepOf({ rounds }: LoopRecord, width: number): number {
  return (width - LEFT - RIGHT) / Math.max(rounds.at(-1)?.[0] ?? 0, 1);
}

function paintCurve({ pen, width, height, colour }: Brush, loop: LoopRecord): void {
  const { rounds, above } = loop;
  const { least, most, isLogarithmic, heightOf } = curveScaleOf(
    rounds.map(([, value]) => value),
    above,
  );
  const step = stepOf(loop, width);
  const floor = height - BOTTOM;
  const yOf = (value: number): number => floor - (floor - TOP) * heightOf(value);
  const brief = (value: number): string =>
    Math.abs(value) < 1e6 ? number(Number(value.toPrecision(3))) : value.toExponential(1);

  pen.fillStyle = colour("quiet");
  pen.textAlign = "right";
  pen.fillText(brief(least), LEFT - 8, floor);
  if (most > least) pen.fillText(brief(most), LEFT - 8, TOP);
  if (isLogarithmic) pen.fillText("logarithmic", width - RIGHT, TOP);
  for (let x = LEFT; x < width - RIGHT; x += 6) pen.fillRect(x, Math.round(yOf(above)), 3, 1);
  pen.textAlign = "center";
  const lastRound = rounds.at(-1)?.[0] ?? 0;
  for (let round = 0; round <= lastRound; round += Math.ceil(LABEL_GAP / step))
    pen.fillText(String(round), LEFT + round * step, floor + 16);

  pen.strokeStyle = colour("link");
  pen.fillStyle = colour("link");
  pen.lineWidth = 1.5;
  pen.beginPath();
  for (const [round, value] of rounds) pen.lineTo(LEFT + round * step, yOf(value));
  pen.stroke();
  for (const [round, value] of step >= DOT_GAP ? rounds : []) {
    pen.beginPath();
    pen.arc(LEFT + round * step, yOf(value), 2.5, 0, 2 * Math.PI);
    pen.fill();
  }
}
