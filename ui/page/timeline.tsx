import type { VNode } from "preact";
import { useCallback, useMemo, useState } from "preact/hooks";
import type { AttemptRecord, Batch, JobReport } from "../../api/report.ts";
import { AttemptFacts } from "./attempt-details.tsx";
import { AttemptBadges } from "./badges.tsx";
import { type Brush, type Point, pointIn } from "./brush.ts";
import { Button } from "./controls.tsx";
import { findAt } from "./find-attempt.ts";
import { AXIS, lanesOf, podsIn, Scale, type View } from "./lanes.ts";
import { paintTimeline } from "./paint-timeline.ts";
import { headline } from "./printed.ts";
import { Surface } from "./surface.tsx";
import { attemptName, count } from "./words.ts";
import { MOVES, moved } from "./zoom.ts";

const LANE_PIXELS = 26;
const MAX_PIXELS = 440;
const DRAG_PIXELS = 6;
const LEGEND = ["map", "reduce", "waiting", "failed", "retry", "straggler", "backup", "killed"];

interface Drag {
  from: Point;
  /** Set once the pointer has gone far enough not to be a click. */
  box?: Record<"left" | "top" | "width" | "height", string> | undefined;
}

interface TimelineProps {
  report: JobReport;
  onOpen(attempt: AttemptRecord): void;
}

/** Each pod's attempts over time. All of a job fits at first, and a drag or a key zooms in. */
export function Timeline({ report, onOpen }: TimelineProps): VNode | null {
  const { attempts, batches = [] } = report;
  const lanes = useMemo(() => lanesOf(report), [report]);
  const whole = useMemo((): View => {
    const toMs = [...attempts, ...batches].reduce((last, { endMs }) => Math.max(last, endMs), 10);
    return { fromMs: 0, toMs, fromLane: 0, toLane: lanes.length };
  }, [report]);
  const [zoom, setZoom] = useState<View>();
  const [drag, setDrag] = useState<Drag>();
  // A short report may come to list fewer pods.
  const view = zoom && zoom.toLane <= lanes.length ? zoom : whole;
  const paint = useCallback(
    (brush: Brush) => paintTimeline(brush, new Scale(view, brush.width, brush.height), lanes),
    [view, lanes],
  );
  if (lanes.length === 0) return null;

  const scaleIn = (element: HTMLElement): Scale => new Scale(view, element.clientWidth, element.clientHeight);
  const press = (key: string): boolean => {
    const move = MOVES[key];
    if (move) setZoom(moved(view, whole, move, Math.floor(MAX_PIXELS / LANE_PIXELS)));
    return move !== undefined;
  };
  const release = (element: HTMLElement, to: Point): void => {
    setDrag(undefined);
    if (!drag) return;
    const found = findAt(to, scaleIn(element), lanes);
    if (isDrag(drag.from, to)) setZoom(scaleIn(element).within(drag.from, to));
    else if (found && "id" in found) onOpen(found);
  };
  const tipAt = (point: Point, canvas: HTMLElement): VNode | undefined => {
    const found = drag?.box ? undefined : findAt(point, scaleIn(canvas), lanes);
    return found && <Found found={found} />;
  };
  const shownLanes = view.toLane - view.fromLane;
  const shownPods = podsIn(lanes.slice(view.fromLane, view.toLane));
  const pods = `${view === whole ? "" : `${shownPods} of `}${count(podsIn(lanes), "pod")}.`;
  const bands = batches.length > 0 ? " Pale bands stand for the attempts that are left out." : "";
  return (
    <section class="timeline">
      <div class="spread">
        <h2>Timeline</h2>
        <div class="tools">
          {LEGEND.map((key) => (
            <span key={key} class={`key ${key}`}>
              {key === "waiting" ? "waits for maps" : key}
            </span>
          ))}
        </div>
      </div>
      <div
        class="zooms"
        role="application"
        aria-label="Timeline. Plus and minus zoom, the arrows move, and 0 shows all."
        // biome-ignore lint/a11y/noNoninteractiveTabindex: It takes keys, which is what its role says.
        tabIndex={0}
        onKeyDown={(event) => {
          // With these, the same keys zoom the browser or go back.
          const isBrowsers = event.ctrlKey || event.metaKey || event.altKey;
          if (!isBrowsers && press(event.key)) event.preventDefault();
        }}
        onPointerDown={(event) => {
          if (event.button !== 0) return;
          (event.target as Element).setPointerCapture(event.pointerId);
          setDrag({ from: pointIn(event.currentTarget, event) });
        }}
        onPointerMove={(event) => {
          const element = event.currentTarget;
          if (drag) setDrag({ ...drag, box: boxOf(scaleIn(element), drag.from, pointIn(element, event)) });
        }}
        onPointerCancel={() => setDrag(undefined)}
        onPointerUp={(event) => release(event.currentTarget, pointIn(event.currentTarget, event))}
      >
        <Surface
          label={`${count(attempts.length, "attempt")} on ${count(podsIn(lanes), "pod")}`}
          height={AXIS + Math.min(shownLanes * LANE_PIXELS, MAX_PIXELS)}
          paint={paint}
          tipAt={tipAt}
        />
        {drag?.box && <div class="selection" style={drag.box} />}
      </div>
      <div class="spread foot">
        <span class="quiet">{`${pods} Drag to zoom in, or press +, − and the arrows. Click an attempt for its log.${bands}`}</span>
        <span class="badges">
          <Button onClick={() => press("+")}>Zoom in</Button>
          <Button onClick={() => press("0")} isIdle={view === whole}>
            Show all
          </Button>
        </span>
      </div>
    </section>
  );
}

function isDrag(from: Point, to: Point): boolean {
  return Math.abs(from.x - to.x) >= DRAG_PIXELS;
}

function boxOf(scale: Scale, from: Point, to: Point): Drag["box"] {
  if (!isDrag(from, to)) return undefined;
  const { fromMs, toMs, fromLane, toLane } = scale.within(from, to);
  const left = scale.x(fromMs);
  const top = scale.y(fromLane);
  return {
    left: `${left}px`,
    top: `${top}px`,
    width: `${scale.x(toMs) - left}px`,
    height: `${scale.y(toLane) - top}px`,
  };
}

function Found({ found }: { found: AttemptRecord | Batch }): VNode {
  if (!("id" in found))
    return <div>{`${count(found.attempts, `${found.role} attempt`)} in ${found.pod} on ${found.node}`}</div>;
  return (
    <>
      <div>
        <strong>{attemptName(found)}</strong> <AttemptBadges attempt={found} />
      </div>
      <AttemptFacts attempt={found} />
      <div>{headline(found.cause).slice(0, 200)}</div>
    </>
  );
}
