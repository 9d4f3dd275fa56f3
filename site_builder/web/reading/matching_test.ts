import assert from "node:assert/strict";
import { findWords, folded } from "./matching.ts";

function found(text: string, query: string): string[] {
  return findWords(folded(text), query).map((span) => text.slice(...span));
}

Deno.test("words are found whatever their case, accents and order", () => {
  assert.deepEqual(found("Un ÉTAT initial", " etat  initial "), ["ÉTAT initial"]);
  assert.deepEqual(found("𝒮 ﬁrst: Bellman’s rule", "RULE bellman's"), ["Bellman’s", "rule"]);
  assert.deepEqual(found("状态价值函数", "价值"), ["价值"]);
  assert.deepEqual(found("가치 함수", "함수"), ["함수"]);
});

Deno.test("every word must be there", () => {
  assert.deepEqual(found("a cliff", "cliff lake"), []);
  assert.deepEqual(found("a cliff", "  "), []);
});
