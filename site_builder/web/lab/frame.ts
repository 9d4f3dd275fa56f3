/** The frame that Python sends, with names for its parts. */
import type * as sent from "../protocol/lab.ts";

export type { Inspected, Picture, Series } from "../protocol/lab.ts";
export type Settings = sent.Frame["settings"];
export type Frame = Omit<sent.Frame, "step"> & { step: Step | null };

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
