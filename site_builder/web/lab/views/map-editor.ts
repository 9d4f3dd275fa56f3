/** The brushes, and the rest of what edits the map. */
import { all, byId, onClick, setPressed } from "../../ui/dom.ts";
import type { Lab } from "../lab.ts";
import { attemptFrom } from "./attempt.ts";

/** Sends a stroke's cells in batches, as fast as Python takes them. A stroke is one undo. */
export class Brush {
  tile = "#";
  private stroke: { seen: Set<number>; unsent: number[]; changedMap: boolean } | null = null;
  private sending: Promise<void> = Promise.resolve();

  constructor(private readonly lab: Lab) {}

  paint(state: number): void {
    const { lab, tile } = this;
    const stroke = this.stroke ??= { seen: new Set(), unsent: [], changedMap: false };
    if (tile === "S" ? [...stroke.seen][0] === state : stroke.seen.has(state)) return;
    if (tile === "S") stroke.seen.clear();
    stroke.seen.add(state);
    stroke.unsent.push(state);
    this.sending = this.sending.then(async () => {
      const cells = stroke.unsent.splice(0), before = lab.frame.settings.map;
      if (!cells.length) return;
      lab.messages.frozen = true;
      await lab.act({ do: "paint", cells, tile, same_stroke: stroke.changedMap });
      stroke.changedMap ||= lab.frame.settings.map !== before;
    });
  }

  lift(): Promise<void> {
    const { lab } = this;
    this.stroke = null;
    return this.sending = this.sending.then(() => {
      lab.messages.frozen = false;
      lab.messages.follow(lab.frame);
    });
  }
}

export function startMapEditor(lab: Lab): Brush {
  const brush = new Brush(lab), buttons = all("[data-tile]");
  for (const button of buttons) {
    button.addEventListener("click", ({ detail: clicks }) => {
      brush.tile = button.dataset.tile!;
      for (const other of buttons) setPressed(other, other === button);
      // Picked by keyboard, a brush goes straight to the grid.
      if (!clicks) byId("grid").focus();
    });
  }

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
    if (!await attemptFrom(lab, byId("map-apply"), { do: "paste", text: text.value })) {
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
  return brush;
}
