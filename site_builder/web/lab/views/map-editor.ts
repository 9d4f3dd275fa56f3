/** The map's size, the map as text, and undo. */
import { byId, onClick } from "../../ui/dom.ts";
import type { Lab } from "../lab.ts";
import { attemptFrom } from "./attempt.ts";
import { keepsLearning } from "./brush.ts";

export function startMapEditor(lab: Lab): void {
  const [rows, columns] = ["map-rows", "map-columns"].map((id) => byId<HTMLInputElement>(id));
  const text = byId<HTMLTextAreaElement>("map-text");
  for (const input of [rows, columns]) {
    input.addEventListener("change", () => {
      attemptFrom(lab, input, { do: "resize", rows: rows.value, columns: columns.value });
    });
  }
  // A typed map stays until it has been used, whatever else changes the lab's.
  let isTyped = false;
  text.addEventListener("input", () => isTyped = text.value !== "");
  onClick("map-apply", async () => {
    isTyped = false;
    const paste = { do: "paste", text: text.value, keep: keepsLearning() } as const;
    if (!await attemptFrom(lab, byId("map-apply"), paste)) {
      isTyped = true;
    }
  });
  onClick("undo", () => lab.act({ do: "undo" }));
  onClick("redo", () => lab.act({ do: "redo" }));

  let shown: string[] = [];
  lab.onFrame(({ settings, can_undo, can_redo }) => {
    // Not `disabled`, which would drop the keyboard's focus on the last undo.
    byId("undo").setAttribute("aria-disabled", String(!can_undo));
    byId("redo").setAttribute("aria-disabled", String(!can_redo));
    const lines = String(settings.map).split("/");
    const values = [String(lines.length), String(lines[0].length), lines.join("\n")];
    // Only what changed is written, so that typing in the next field is not overwritten.
    [rows, columns, text].forEach((field, index) => {
      if (values[index] !== shown[index] && !(field === text && isTyped)) {
        field.value = values[index];
      }
    });
    shown = values;
  });
}
