import { type Child, el, fill } from "./dom.ts";

export interface Point {
  x: number;
  y: number;
}

export interface Brush {
  pen: CanvasRenderingContext2D;
  width: number;
  height: number;
  /** One of the style sheet's colours, in the current scheme. */
  colour(name: string): string;
}

const TIP_GAP = 14;
const dark = matchMedia("(prefers-color-scheme: dark)");

/** A canvas that is sharp on any screen, is painted again when its size or the scheme changes, and has a tooltip. */
export class Surface {
  readonly canvas = Object.assign(el("canvas"), { role: "img" });
  readonly #tip = Object.assign(el("div.tip"), { role: "tooltip" });
  readonly element = el("div.surface", this.canvas, this.#tip);
  readonly #paint: (brush: Brush) => void;
  #isDue = false;

  constructor(paint: (brush: Brush) => void) {
    this.#paint = paint;
    new ResizeObserver(() => this.repaint()).observe(this.canvas);
    const onScheme = (): void => {
      if (this.canvas.isConnected) this.repaint();
      else dark.removeEventListener("change", onScheme);
    };
    dark.addEventListener("change", onScheme);
    this.canvas.addEventListener("pointerleave", () => fill(this.#tip));
  }

  pointOf({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = this.canvas.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /** With nothing to say, it hides. */
  tell({ x, y }: Point, ...children: Child[]): void {
    const tip = this.#tip;
    fill(tip, ...children);
    const fitsRight = x + TIP_GAP + tip.offsetWidth < this.canvas.clientWidth;
    tip.style.left = `${Math.max(fitsRight ? x + TIP_GAP : x - TIP_GAP - tip.offsetWidth, 0)}px`;
    tip.style.top = `${y + TIP_GAP}px`;
  }

  repaint(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      this.#paintNow();
    });
  }

  #paintNow(): void {
    const { canvas } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    const pen = canvas.getContext("2d");
    if (!pen || width === 0) return;
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    pen.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(canvas);
    pen.font = `11px ${style.fontFamily}`;
    pen.textBaseline = "middle";
    const colours: Record<string, string> = {};
    this.#paint({
      pen,
      width,
      height,
      colour: (name) => (colours[name] ??= style.getPropertyValue(`--${name}`)),
    });
  }
}
