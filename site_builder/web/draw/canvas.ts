import { BASELINE, type Colour, FONT, type Shape } from "./shapes.ts";

export function paint(
  context: CanvasRenderingContext2D,
  shapes: Shape[],
  resolve: (colour: Colour) => string,
): void {
  context.lineJoin = context.lineCap = "round";
  let font = "";
  for (const shape of shapes) {
    if (shape.fill) context.fillStyle = resolve(shape.fill);
    if ("text" in shape) {
      const wanted = `${shape.bold ? 650 : 450} ${shape.size}px ${FONT}`;
      if (wanted !== font) context.font = font = wanted; // Setting a font is slow.
      context.globalAlpha = 1;
      context.textAlign = shape.anchor ?? "center";
      context.fillText(shape.text, shape.x, shape.y + BASELINE * shape.size);
      continue;
    }
    const path = new Path2D(shape.path);
    context.globalAlpha = shape.opacity ?? 1;
    if (shape.fill) context.fill(path);
    if (shape.stroke) {
      context.strokeStyle = resolve(shape.stroke);
      context.lineWidth = shape.width ?? 1;
      context.stroke(path);
    }
  }
  context.globalAlpha = 1;
}

/** Give the canvas one pixel for each of the screen's, to be drawn on in CSS pixels. */
export function fitCanvas(
  canvas: HTMLCanvasElement,
  width: number,
  height: number,
): CanvasRenderingContext2D {
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio) || 1);
  if (canvas.width !== across || canvas.height !== down) {
    [canvas.width, canvas.height] = [across, down];
  }
  const context = canvas.getContext("2d")!;
  context.setTransform(across / width, 0, 0, down / height, 0, 0);
  return context;
}
