import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Brush, brushOf, type Point, pointIn } from "./brush.ts";

const TIP_GAP = 14;
const dark = matchMedia("(prefers-color-scheme: dark)");

interface SurfaceProps {
  label: string;
  /** In pixels. The default is the style sheet's. */
  height?: number;
  /** It is called again whenever it is another function, so one that takes long should be kept. */
  paint(brush: Brush): void;
  /** With nothing to say, the tooltip hides. */
  tipAt(point: Point, canvas: HTMLElement): ComponentChildren;
}

/** A canvas that is painted again when its size or the scheme changes, and has a tooltip. */
export function Surface({ label, height, paint, tipAt }: SurfaceProps): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [point, setPoint] = useState<Point>();
  useLayoutEffect(() => {
    const element = canvas.current;
    if (!element) return undefined;
    const repaint = (): void => {
      const brush = brushOf(element);
      if (brush) paint(brush);
    };
    // It also calls once as it starts to observe.
    const observer = new ResizeObserver(repaint);
    observer.observe(element);
    dark.addEventListener("change", repaint);
    return () => {
      observer.disconnect();
      dark.removeEventListener("change", repaint);
    };
  }, [paint]);
  const told = point && canvas.current && tipAt(point, canvas.current);
  return (
    <div class="surface">
      <canvas
        ref={canvas}
        role="img"
        aria-label={label}
        style={height === undefined ? undefined : { height: `${height}px` }}
        onPointerMove={(event) => setPoint(pointIn(event.currentTarget, event))}
        onPointerLeave={() => setPoint(undefined)}
      />
      {point && told && <Tip point={point}>{told}</Tip>}
    </div>
  );
}

/** It lies beside the pointer, and never beyond the sides of its surface. */
function Tip({ point: { x, y }, children }: { point: Point; children: ComponentChildren }): VNode {
  const tip = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = tip.current;
    if (!element?.parentElement) return;
    const { offsetWidth, parentElement, style } = element;
    const fitsRight = x + TIP_GAP + offsetWidth < parentElement.clientWidth;
    style.left = `${Math.max(fitsRight ? x + TIP_GAP : x - TIP_GAP - offsetWidth, 0)}px`;
    style.top = `${y + TIP_GAP}px`;
  });
  return (
    <div ref={tip} class="tip" role="tooltip">
      {children}
    </div>
  );
}
