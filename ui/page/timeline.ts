import type { AttemptRecord, Batch, JobReport } from "../../api/report.ts";
import { factsOf } from "./attempt-details.ts";
import { badgesOf } from "./badges.ts";
import { button, type Child, el, fill } from "./dom.ts";
import { AXIS, type Lane, lanesOf, Scale, type View } from "./lanes.ts";
import { isPlain, NOTABLE_PIXELS, paintTimeline } from "./paint-timeline.ts";
import { type Point, Surface } from "./surface.ts";
import { attemptName, count, firstLine } from "./words.ts";

const LANE_PIXELS = 26;
const MAX_PIXELS = 440;
const DRAG_PIXELS = 6;
const KEYS = ["map", "reduce", "waiting", "failed", "retry", "straggler", "backup", "killed"];

/** Each pod's attempts over time. All of a job fits at first, and a drag zooms in. */
export class Timeline {
  readonly #surface = new Surface((brush) => paintTimeline(brush, this.#scale, this.#lanes));
  readonly #selection = el("div.selection");
  readonly #hint = el("span.quiet");
  readonly #reset = button("Zoom out", () => this.#zoomTo(undefined));
  readonly element = el(
    "section.timeline",
    el(
      "div.spread",
      el("h2", "Timeline"),
      el(
        "div.tools",
        ...KEYS.map((key) => el(`span.key.${key}`, key === "waiting" ? "waits for maps" : key)),
      ),
    ),
    this.#surface.element,
    el("div.spread.foot", this.#hint, this.#reset),
  );
  #lanes: Lane[] = [];
  #endMs = 1;
  #hasBatches = false;
  #zoom: View | undefined;
  #dragFrom: Point | undefined;

  constructor(onOpen: (attempt: AttemptRecord) => void) {
    const surface = this.#surface;
    const { canvas } = surface;
    surface.element.append(this.#selection);
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.#dragFrom = surface.pointOf(event);
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => this.#hover(surface.pointOf(event)));
    canvas.addEventListener("pointercancel", () => this.#endDrag());
    canvas.addEventListener("pointerup", (event) => {
      const from = this.#endDrag();
      const to = surface.pointOf(event);
      const found = this.#find(to);
      if (from && isDrag(from, to)) this.#zoomTo(this.#scale.within(from, to));
      else if (from && found && "id" in found) onOpen(found);
    });
  }

  update(report: JobReport): void {
    const { attempts, batches = [] } = report;
    this.#lanes = lanesOf(report);
    this.#endMs = [...attempts, ...batches].reduce((last, { endMs }) => Math.max(last, endMs), 10);
    this.#hasBatches = batches.length > 0;
    this.element.hidden = this.#lanes.length === 0;
    this.#surface.canvas.ariaLabel = `${count(attempts.length, "attempt")} on ${count(this.#lanes.length, "pod")}`;
    // A short report may come to list fewer pods.
    this.#zoomTo(this.#zoom && this.#zoom.toLane <= this.#lanes.length ? this.#zoom : undefined);
  }

  get #view(): View {
    return this.#zoom ?? { fromMs: 0, toMs: this.#endMs, fromLane: 0, toLane: this.#lanes.length };
  }

  get #scale(): Scale {
    const { clientWidth, clientHeight } = this.#surface.canvas;
    return new Scale(this.#view, clientWidth, clientHeight);
  }

  #zoomTo(view: View | undefined): void {
    this.#zoom = view;
    const lanes = this.#view.toLane - this.#view.fromLane;
    this.#surface.canvas.style.height = `${AXIS + Math.min(lanes * LANE_PIXELS, MAX_PIXELS)}px`;
    this.#reset.hidden = view === undefined;
    const pods = `${view ? `${lanes} of ` : ""}${count(this.#lanes.length, "pod")}.`;
    const batches = this.#hasBatches ? " Pale bands stand for the attempts that are left out." : "";
    fill(this.#hint, `${pods} Drag to zoom in. Click an attempt for its log.${batches}`);
    this.#surface.repaint();
  }

  #hover(point: Point): void {
    const from = this.#dragFrom;
    const isDragging = from !== undefined && isDrag(from, point);
    const found = isDragging ? undefined : this.#find(point);
    this.#surface.canvas.style.cursor = found && "id" in found ? "pointer" : "crosshair";
    this.#surface.tell(point, ...(found ? describe(found) : []));
    if (!isDragging) return;
    const scale = this.#scale;
    const { fromMs, toMs, fromLane, toLane } = scale.within(from, point);
    const left = scale.x(fromMs);
    const top = scale.y(fromLane);
    const box = { left, top, width: scale.x(toMs) - left, height: scale.y(toLane) - top };
    for (const [side, pixels] of Object.entries(box)) this.#selection.style.setProperty(side, `${pixels}px`);
  }

  #endDrag(): Point | undefined {
    const from = this.#dragFrom;
    this.#dragFrom = undefined;
    this.#selection.style.width = "0";
    return from;
  }

  /** What stands out is drawn on top and larger than it is, so it is found first. */
  #find({ x, y }: Point): AttemptRecord | Batch | undefined {
    const scale = this.#scale;
    if (x < scale.left || y < AXIS) return undefined;
    const covers = ({ startMs, endMs }: AttemptRecord | Batch): boolean =>
      scale.x(startMs) <= x && x <= Math.max(scale.x(endMs), scale.x(startMs) + NOTABLE_PIXELS);
    const index = scale.laneAt(y);
    const near = this.#lanes.slice(Math.min(scale.laneAt(y - NOTABLE_PIXELS), index), index + 1);
    const reach = scale.laneHeight < NOTABLE_PIXELS ? near : near.slice(-1);
    const { attempts = [], batches = [] } = near.at(-1) ?? {};
    const notable = reach.flatMap((lane) =>
      lane.attempts.filter((attempt) => !isPlain(attempt) && covers(attempt)),
    );
    return (
      notable.find(({ outcome }) => outcome === "failed") ??
      notable.at(-1) ??
      attempts.findLast(covers) ??
      batches.find(covers)
    );
  }
}

function isDrag(from: Point, to: Point): boolean {
  return Math.abs(from.x - to.x) >= DRAG_PIXELS;
}

function describe(found: AttemptRecord | Batch): Child[] {
  if (!("id" in found))
    return [`${count(found.attempts, `${found.role} attempt`)} in ${found.pod} on ${found.node}`];
  const title = el("div", el("strong", attemptName(found)), " ", badgesOf(found));
  return [
    title,
    factsOf(found),
    found.cause !== undefined && el("div", firstLine(found.cause).slice(0, 200)),
  ];
}
