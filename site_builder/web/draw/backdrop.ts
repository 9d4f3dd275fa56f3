import { fitCanvas, paint } from "./canvas.ts";
import { pictureShapes } from "./grid.ts";
import type { Layout } from "./layout.ts";
import { themeColour } from "./theme.ts";

const CELLS_PER_BAND = 220;
/** The screen frame in which a large map last painted a band. All the grids share that turn. */
let lastTurn: unknown;

/**
 * A picture without its overlay, on a canvas of its own, so that a moving agent repaints little.
 * A large map is painted a band of rows at a time, so that no screen frame takes long.
 */
export class Backdrop {
  readonly canvas = document.createElement("canvas");
  private nextRow = 0;
  private staleRows = Infinity;

  get isStale(): boolean {
    return this.staleRows > 0;
  }

  invalidate(): void {
    this.staleRows = Infinity;
  }

  paintBand(layout: Layout, width: number, height: number): void {
    const bandRows = Math.floor(CELLS_PER_BAND / layout.columns);
    if (layout.rows > bandRows) {
      if (lastTurn === document.timeline.currentTime) return;
      lastTurn = document.timeline.currentTime;
    }
    // Bands take turns, so that each gets painted however often the picture changes.
    const top = this.nextRow < layout.rows && layout.rows > bandRows ? this.nextRow : 0;
    const end = this.nextRow = Math.min(top + bandRows, layout.rows);
    this.staleRows = Math.min(this.staleRows, layout.rows) - (end - top);

    const context = fitCanvas(this.canvas, width, height), scale = this.canvas.height / height;
    // On whole pixels, bands meet with no seam.
    const edge = (row: number) => Math.round((layout.top + row * layout.size) * scale) / scale;
    const [from, to] = [top ? edge(top) : 0, end < layout.rows ? edge(end) : height];
    context.save();
    context.beginPath();
    context.rect(0, from, width, to - from);
    context.clip();
    context.clearRect(0, 0, width, height);
    paint(context, pictureShapes(layout, top - 1, end), themeColour);
    context.restore();
  }
}
