/** What qengine/worker/compare.py and report.py send. */
import type { Settings } from "../lab/frame.ts";

/** A link's keys and values, as the form holds them. */
export type Draft = Record<string, string>;

export interface Plan {
  setups: Settings[];
  options: Record<string, string>;
  labels: string[];
  measures: Record<string, string>;
  runs: number;
  link: string;
  link_is_too_long: boolean;
  /** Why it may not run, if it is past the limit. */
  refusal: string | null;
}

export type Interval = [mean: number, margin: number];

/** One set-up, at one point of the sweeps. */
export interface Row {
  setup: number;
  point: number[];
  label: string;
  finished: number;
  stopped: number;
  score: string;
  interval: Interval | null;
  verdict: string;
  curve: Interval[];
}

export interface View {
  measure: string;
  heading: string;
  lower_leads: boolean;
  unit: string;
  length: number;
  /** How many episodes or steps a point of a curve stands for. */
  point_width: number;
  x: number[];
  scored_from: number | null;
  setups: string[];
  sweeps: { label: string; values: number[] }[];
  reference: { value: number; label: string } | null;
  rows: Row[];
  winner: number;
  /** For each set-up, its best row. */
  best_rows: number[];
  notes: string[];
  problems: string[];
}

export type RunScore = [run: number, seed: number, score: number | null];

export interface Conclusion {
  views: Record<string, View>;
  /** By measure, then by row. */
  runs: Record<string, RunScore[][]>;
  csv: Record<string, string>;
  total_steps: number;
}

export function colourOf(setup: number): string {
  return `series-${setup + 1}`;
}
