/** Shapes laid over an <svg>, with text that need not be centred. */
import type { Shape } from "./shapes.ts";
import { toSvg } from "./svg.ts";

export type Anchor = "start" | "middle" | "end";

export function addLayer(svg: SVGElement, shapes: Shape[], anchor: Anchor): void {
  const [width, height] = ["width", "height"].map((side) => Number(svg.getAttribute(side)));
  const layer = toSvg(shapes, width, height, svg.ownerDocument);
  layer.setAttribute("text-anchor", anchor);
  svg.append(layer);
}

/** Where things of these widths go when they are set side by side, in as many rows as needed. */
export function inRows(widths: number[], room: number, gap: number): { x: number; row: number }[] {
  let x = 0, row = 0;
  return widths.map((width) => {
    if (x && x + width > room) [x, row] = [0, row + 1];
    x += width + gap;
    return { x: x - width - gap, row };
  });
}
