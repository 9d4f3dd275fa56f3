/** How many of a cell's numbers fit it legibly, and the one format that they all share. */
import type { Picture } from "../protocol/lab.ts";
import { fixedFormat, unpack } from "../ui/numbers.ts";
import { textWidth } from "./shapes.ts";

export interface Numerals {
  /** All four, the best alone, or none. */
  count: 0 | 1 | 4;
  size: number;
  write(value: number): string;
  /** The width of the widest number that this format has room for. */
  width: number;
  /** From a cell's edge to the middle of its left or right number, which is this wide. */
  inset(width: number): number;
}

export interface Numbers {
  /** One or four for each cell; NaN where there is none. */
  all: Float64Array;
  perCell: number;
  /** The one that speaks for each cell: its highest value, or its largest amount. */
  best: Float64Array;
  largest: number;
  largestBest: number;
  areWhole: boolean;
  /** Whether some cell has a minus sign on both sides. */
  isCrowded: boolean;
}

const read = new WeakMap<Picture, Numbers>();

export function numbersOf(picture: Picture): Numbers {
  if (!read.has(picture)) {
    const all = unpack(picture.numbers), cells = picture.rows.length * picture.rows[0].length;
    const perCell = all.length / cells, rank = picture.palette === "value" ? Number : Math.abs;
    const best = new Float64Array(cells);
    all.forEach((value, index) => {
      const state = Math.floor(index / perCell);
      if (index % perCell === 0 || rank(value) > rank(best[state])) best[state] = value;
    });
    const [largest, largestBest] = [all, best].map((numbers) =>
      numbers.reduce(
        (most, value) => Number.isFinite(value) ? Math.max(most, Math.abs(value)) : most,
        picture.scale,
      )
    );
    const areWhole = picture.palette === "amount" && !all.some((value) => value % 1);
    const isCrowded = all.some((value, index) =>
      index % 4 === 1 && value < 0 && all[index + 2] < 0
    );
    read.set(picture, { all, perCell, best, largest, largestBest, areWhole, isCrowded });
  }
  return read.get(picture)!;
}

export function numeralsFor(picture: Picture, cell: number, least: number): Numerals {
  const { perCell, largest, largestBest, areWhole, isCrowded } = numbersOf(picture);
  // Three digits of a typical value. One far larger than the rest must not round them away.
  const decimals = areWhole ? 0 : Math.max(0, 2 - Math.floor(Math.log10(picture.scale * 1.001)));
  const fewer = Math.max(0, decimals - 1);
  const attempt = (count: 1 | 4, places: number, atLeast = least): Numerals | null => {
    const extreme = count === 4 ? largest : largestBest, write = fixedFormat(places, extreme);
    // Room for a minus is always kept, so that the first negative value changes nothing.
    const ems = textWidth(write(areWhole ? extreme : -extreme), 1);
    const gaps = (isCrowded ? 2.5 : 1.4) * least;
    const room = count === 4 ? (cell - gaps) / 2 : perCell === 4 ? 0.8 * cell - 3 : 0.92 * cell - 3;
    const wanted = count === 4 ? 0.115 * cell : (perCell === 4 ? 0.2 : 0.25) * cell;
    const size = Math.min(Math.max(least, wanted), room / ems, cell / 2.7);
    if (size < atLeast) return null;
    const width = ems * size, margin = Math.min(0.05 * cell, 0.25 * (cell / 2 - width) - 1);
    const inset = (own: number) => margin + 0.4 * width + 0.1 * own;
    // A value that nothing has touched is a plain 0, unlike one that only rounds to it.
    return { count, size, write: (value) => value ? write(value) : "0", width, inset };
  };
  const inFour = () =>
    attempt(4, decimals) ?? (largest >= 10 || decimals > 2 ? attempt(4, fewer) : null);
  // Books print the values of small worlds to three places.
  const inFull = () => decimals === 2 && picture.scale < 1.5 && attempt(1, 3, 1.5 * least);
  return (perCell === 4 ? inFour() : inFull()) || attempt(1, decimals) || attempt(1, fewer) ||
    { count: 0, size: least, write: String, width: 0, inset: () => 0 };
}
