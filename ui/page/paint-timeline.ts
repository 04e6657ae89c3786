import type { AttemptRecord, Batch } from "../../api/report.ts";
import { isOrdinary } from "../../platform/report/analysis.ts";
import type { Brush } from "./brush.ts";
import { AXIS, type Lane, type Scale } from "./lanes.ts";
import { duration, taskTitle } from "./words.ts";

const LABEL_HEIGHT = 14;
/** What stands out is drawn at least this large, however many attempts share its pixels. */
export const NOTABLE_PIXELS = 4;
const FAINT = 0.35;

type Box = [x: number, y: number, width: number, height: number];

export function paintTimeline(brush: Brush, scale: Scale, lanes: readonly Lane[]): void {
  const { pen, height } = brush;
  const { fromLane, toLane, fromMs, toMs } = scale.view;
  paintAxes(brush, scale, lanes);
  pen.beginPath();
  pen.rect(scale.left, AXIS - NOTABLE_PIXELS, scale.right - scale.left + NOTABLE_PIXELS, height);
  pen.clip();
  const notable: [AttemptRecord, Box][] = [];
  for (let index = fromLane; index < toLane; index++) {
    const { attempts = [], batches = [] } = lanes[index] ?? {};
    const shown = attempts.filter(({ startMs, endMs }) => endMs >= fromMs && startMs <= toMs);
    for (const batch of batches) paintBox(brush, boxOf(scale, index, batch), batch.role, FAINT);
    paintOrdinary(brush, scale, index, shown.filter(isPlain));
    for (const attempt of shown) if (!isPlain(attempt)) notable.push([attempt, boxOf(scale, index, attempt)]);
  }
  // Failures last, so that nothing covers them.
  notable.sort(([a], [b]) => Number(a.outcome === "failed") - Number(b.outcome === "failed"));
  for (const [attempt, box] of notable) paintNotable(brush, scale, attempt, box);
}

export function isPlain(attempt: AttemptRecord): boolean {
  return (
    isOrdinary(attempt) || (attempt.outcome === "running" && attempt.number === 0 && !attempt.isStraggler)
  );
}

function paintAxes({ pen, height, colour }: Brush, scale: Scale, lanes: readonly Lane[]): void {
  const ticks = scale.ticksMs;
  const isFine = (ticks[1] ?? 0) - (ticks[0] ?? 0) < 1000;
  pen.textAlign = "center";
  for (const ms of ticks) {
    pen.fillStyle = colour("line");
    pen.fillRect(Math.round(scale.x(ms)), AXIS - 4, 1, height);
    pen.fillStyle = colour("quiet");
    const label = isFine || ms === 0 ? `${ms / 1000} s` : duration(ms);
    pen.fillText(label, Math.min(scale.x(ms), scale.right - pen.measureText(label).width / 2), 8);
  }
  pen.textAlign = "left";
  pen.fillStyle = colour("quiet");
  const { fromLane, toLane } = scale.view;
  for (let index = fromLane; index < toLane; index += Math.ceil(LABEL_HEIGHT / scale.laneHeight)) {
    const y = scale.y(index) + Math.max(scale.laneHeight, LABEL_HEIGHT / 2) / 2;
    if (y < height - 5)
      pen.fillText(fitted(pen, `${lanes[index]?.pod} · ${lanes[index]?.node}`, scale.left - 10), 0, y);
  }
}

function fitted(pen: CanvasRenderingContext2D, text: string, width: number): string {
  const share = width / pen.measureText(text).width;
  return share >= 1 ? text : `${text.slice(0, Math.floor(text.length * share) - 2)}…`;
}

function boxOf(scale: Scale, lane: number, { startMs, endMs }: AttemptRecord | Batch): Box {
  const gap = scale.laneHeight >= 5 ? Math.round(scale.laneHeight / 8) : 0;
  const x = scale.x(startMs);
  const top = Math.round(scale.y(lane));
  const width = scale.x(endMs) - x;
  const height = Math.max(Math.round(scale.y(lane + 1)) - top - 2 * gap, 1);
  return [x, top + gap, width > 3 && gap > 0 ? width - 1 : Math.max(width, 1), height];
}

/** Neighbours too narrow to tell apart become one box, so the work is bound by pixels and not by attempts. */
function paintOrdinary(brush: Brush, scale: Scale, lane: number, attempts: readonly AttemptRecord[]): void {
  let run: { box: Box; first: AttemptRecord } | undefined;
  for (const attempt of attempts) {
    const box = boxOf(scale, lane, attempt);
    if (run && box[2] <= 2 && run.first.role === attempt.role && box[0] - run.box[0] - run.box[2] < 0.5) {
      run.box[2] = box[0] + box[2] - run.box[0];
      continue;
    }
    if (run) paintWork(brush, scale, run.first, run.box, run.first.role);
    run = { box, first: attempt };
  }
  if (run) paintWork(brush, scale, run.first, run.box, run.first.role);
}

function paintWork(
  brush: Brush,
  scale: Scale,
  { startMs, waitedMs = 0 }: AttemptRecord,
  box: Box,
  name: string,
): void {
  const [x, y, width, height] = box;
  const waited = Math.min(scale.x(startMs + waitedMs) - scale.x(startMs), width - 1);
  if (waited > 0) paintBox(brush, [x, y, waited, height], name, FAINT);
  paintBox(brush, [x + waited, y, width - waited, height], name, 1);
}

function paintNotable(brush: Brush, scale: Scale, attempt: AttemptRecord, [x, y, ...size]: Box): void {
  const { pen, colour } = brush;
  const width = Math.max(size[0], NOTABLE_PIXELS);
  const height = Math.max(size[1], NOTABLE_PIXELS - 1);
  paintWork(brush, scale, attempt, [x, y, width, height], colourOf(attempt));
  const from = Math.max(scale.x(attempt.startMs + (attempt.waitedMs ?? 0)), scale.left) + 4;
  const label = `${taskTitle(attempt)}${attempt.outcome === "killed" ? ", killed" : ""}`;
  if (height < 12 || pen.measureText(label).width > x + width - from - 2) return;
  pen.fillStyle = colour(colourOf(attempt) === "straggler" ? "ink-on-light" : "ink-on-dark");
  pen.fillText(label, from, y + height / 2 + 0.5);
}

function colourOf(attempt: AttemptRecord): string {
  if (attempt.outcome === "failed") return "failed";
  if (attempt.isBackup) return "backup";
  if (attempt.isStraggler) return "straggler";
  return attempt.outcome === "killed" ? "killed" : "retry";
}

function paintBox({ pen, colour }: Brush, box: Box, name: string, alpha: number): void {
  pen.globalAlpha = alpha;
  pen.fillStyle = colour(name);
  pen.fillRect(...box);
  pen.globalAlpha = 1;
}
