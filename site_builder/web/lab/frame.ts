/** The frame that Python sends, with names for its parts. */
import type * as sent from "../protocol/lab.ts";

export type { Inspected, Series } from "../protocol/lab.ts";
export type Settings = sent.Frame["settings"];
export type Frame = Omit<sent.Frame, "grid" | "beside" | "step"> & {
  grid: Picture;
  beside: Picture[];
  step: Step | null;
};

export interface Picture {
  caption: string;
  rows: string[];
  wind: number[];
  rewards: Record<string, string>;
  /** One or four for each cell; NaN where there is none. */
  numbers: string;
  palette: "value" | "amount";
  scale: number;
  /** A hex digit for each cell, with a bit for each best action. */
  arrows: string;
  wrong: number[];
  marks: [state: number, action: number, strength: number][];
  path: number[];
  path_note: string;
}

export type Line = [text: string, term: string][];
export type Phase = "choose" | "act" | "update";

export interface Step extends Record<Phase, Line[]> {
  state: number;
  action: number;
  direction: number;
  entered: number;
  next_state: number;
  ended: boolean;
  /** The actions in the next cell whose values went into the target. */
  valued: number[];
  u: number | null;
  epsilon: number;
  reward: number;
  old: number;
  next_value: number | null;
  target: number | null;
  new: number;
}
