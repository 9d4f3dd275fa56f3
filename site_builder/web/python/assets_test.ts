import assert from "node:assert/strict";
import { once } from "./assets.ts";

Deno.test("once creates a value for the first caller only", () => {
  assert.equal(once("test", () => 1), 1);
  assert.equal(once("test", () => 2), 1);
});
