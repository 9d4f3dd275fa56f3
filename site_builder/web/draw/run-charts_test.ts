import assert from "node:assert/strict";
import { usefulRange } from "./run-charts.ts";

Deno.test("one ruinous policy does not flatten the chart of greedy values", () => {
  const range = (y: number[]) =>
    usefulRange({
      lines: [{ x: y.map((_value, at) => at), y, colour: "ink" }],
      reference: { value: -13, label: "" },
      xDomain: [0, 10],
    }, "policy");
  assert.deepEqual(range([-65_000, -Infinity, -17, -15, -13, -13]), [-17, -13]);
  assert.deepEqual(range([-200, -150, -100, -13]), [-200, -13]);
});
