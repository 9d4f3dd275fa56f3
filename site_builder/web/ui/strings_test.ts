import assert from "node:assert/strict";
import { plural, useTranslations } from "./strings.ts";

function steps(...counts: number[]): string[] {
  return counts.map((count) => plural("{count} step", "{count} steps", count));
}

Deno.test("a plural takes its language's form", () => {
  useTranslations({});
  assert.deepEqual(steps(0, 1, 1001), ["0 steps", "1 step", "1,001 steps"]);
  useTranslations({ "{count} steps": "{count} 歩" });
  assert.deepEqual(steps(1, 2), ["1 歩", "2 歩"]);
  const endsInOne = "1011111111".repeat(20);
  useTranslations({ "": endsInOne, "{count} steps": "{count}b", "{count} steps#0": "{count}a" });
  assert.deepEqual(steps(1, 2, 521, 520), ["1a", "2b", "521a", "520b"]);
});
