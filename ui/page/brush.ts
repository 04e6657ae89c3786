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

/** Clears the canvas, and makes it sharp on this screen. Undefined for one that takes no room. */
export function brushOf(canvas: HTMLCanvasElement): Brush | undefined {
  const { clientWidth: width, clientHeight: height } = canvas;
  const pen = canvas.getContext("2d");
  if (!pen || width === 0) return undefined;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  pen.scale(devicePixelRatio, devicePixelRatio);
  const style = getComputedStyle(canvas);
  pen.font = `11px ${style.fontFamily}`;
  pen.textBaseline = "middle";
  const colours: Record<string, string> = {};
  return { pen, width, height, colour: (name) => (colours[name] ??= style.getPropertyValue(`--${name}`)) };
}

export function pointIn(element: Element, { clientX, clientY }: MouseEvent): Point {
  const { left, top } = element.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}
