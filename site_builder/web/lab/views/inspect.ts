/** The choice of view, and the card for the cell under the pointer. */
import { byId, element, setText } from "../../ui/dom.ts";
import { actionNames, tileName } from "../../ui/names.ts";
import { formatCount, formatNumber } from "../../ui/numbers.ts";
import { t } from "../../ui/strings.ts";
import type { Inspected } from "../frame.ts";
import type { Lab } from "../lab.ts";
import type { Stage } from "./stage.ts";

export function startInspect(lab: Lab, stage: Stage): void {
  const show = byId<HTMLSelectElement>("show"), path = byId<HTMLInputElement>("show-path");
  const hide = byId<HTMLInputElement>("hide-map");
  const display = (display: Record<string, string>) => lab.act({ do: "show", display });
  show.addEventListener("change", () => display({ show: show.value }));
  path.addEventListener("change", () => display({ path: path.checked ? "on" : "off" }));
  hide.addEventListener("change", () => display({ show: hide.checked ? "hidden" : "q" }));

  let shownDisplay: unknown, shownCell: unknown;
  lab.onFrame(({ display, grid, inspected }) => {
    if (display !== shownDisplay) {
      shownDisplay = display;
      show.value = display.show ?? "q";
      path.checked = display.path === "on";
      hide.checked = display.show === "hidden";
    }
    const isPlain = (display.show ?? "q") === "q";
    setText(
      byId("view-caption"),
      [isPlain ? "" : grid.caption, grid.path_note].filter(Boolean).join(". "),
    );
    if (inspected !== shownCell) renderCard(shownCell = inspected, stage);
  });

  let wanted = String([false, true]);
  lab.panels.onChange(async () => {
    await lab.ready.catch(() => {}); // Scrolling must not end the recording early.
    const now = String(Object.values(costlyParts(lab)));
    if (now !== wanted) look(lab);
    wanted = now;
  });
}

function costlyParts({ panels }: Lab): { measures: boolean; inside: boolean } {
  const measures = panels.has("error-chart") || panels.has("policy-chart");
  return { measures, inside: panels.tool !== "paint" };
}

/** Tell Python which of the costlier parts of a frame are wanted. */
export function look(lab: Lab, also: { measures?: true } = {}): Promise<unknown> {
  // If Python cannot start, the lab already says so.
  return lab.send({ do: "look", ...costlyParts(lab), ...also }).catch(() => {});
}

export function describeCell({ name, tile, values, optimal, visits }: Inspected): string {
  const list = (numbers: number[]) =>
    numbers.map((value, action) => `${actionNames()[action]} ${formatNumber(value)}`).join(", ");
  return [
    `${name} ${tileName(tile)}`,
    values && `${list(values)}. ${t("Visits: {count}", { count: formatCount(visits) })}`,
    optimal && `${t("optimal")}: ${list(optimal)}`,
  ].filter(Boolean).join(". ");
}

function renderCard(cell: Inspected | null, { grid }: Stage): void {
  const card = byId("cell-card");
  card.hidden = !cell?.values || !grid.layout;
  if (!cell?.values || !grid.layout) return;
  const row = (tag: "th" | "td", ...texts: string[]) =>
    element("tr", {}, ...texts.map((text) => element(tag, {}, text)));
  const rows = cell.values.map((value, action) => {
    const optimal = cell.optimal ? formatNumber(cell.optimal[action]) : "–";
    return row("td", actionNames()[action], formatNumber(value), optimal);
  });
  card.replaceChildren(
    element("table", {}, row("th", cell.name, "Q", t("optimal")), ...rows),
    element("p", { class: "hint" }, t("Visits: {count}", { count: formatCount(cell.visits) })),
  );
  // Beside the cell, toward the middle, so that the card never covers it.
  const [x, y] = grid.layout.centre(cell.state), gap = grid.layout.size / 2 + 6;
  const { clientWidth, clientHeight } = grid.canvas;
  const left = x < clientWidth / 2 ? x + gap : x - gap - card.offsetWidth;
  const within = (at: number, most: number) => `${Math.max(0, Math.min(at, most))}px`;
  card.style.left = within(left, clientWidth - card.offsetWidth);
  card.style.top = within(y - card.offsetHeight / 2, clientHeight - card.offsetHeight);
}
