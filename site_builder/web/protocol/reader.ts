// deno-fmt-ignore-file
// Written by `python -m site_builder.protocol`. Do not edit.

/** All that is needed to mark one exercise. */
export type Key = {
  by_chance: boolean;
  cases: Array<string>;
  expected: Array<unknown>;
  slips: Array<Slip>;
  trial: string | null;
};

/** A known wrong answer: the first case that it fails, its result there, and what to say. */
export type Slip = {
  case: number;
  result: unknown;
  error: string | null;
  why: string;
};

/** What came of trying or checking some code. */
export type Verdict = {
  printed?: string;
  error?: Mistake;
  using?: string;
  own_rates?: Record<string, number>;
  changes?: Record<string, string | number>;
  link?: string;
  passed?: number;
  inputs?: string;
  expected?: string;
  got?: string;
  why?: string;
};

export type Mistake = {
  reason: string;
  line: number | null;
  callers: Array<number>;
  table: Array<[string, string]>;
};

export interface Commands {
  "reader.allow": { takes: unknown; gives: null };
  "reader.announce_lines": { takes: unknown; gives: null };
  "reader.check": { takes: { code: string; key: Key }; gives: Verdict };
  "reader.console": { takes: unknown; gives: string };
  "reader.trial": { takes: { code: string; settings: Record<string, string | number>; link?: string }; gives: Verdict };
  "reader.versus": { takes: { code: string; settings: Record<string, string | number>; link: string; rival: string }; gives: Verdict };
}
