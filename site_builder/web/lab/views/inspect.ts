/** The choice of view, and the card for the cell under the pointer. */
import { byId, element, setText } from "../../ui/dom.ts";
import { actionNames, tileName } from "../../ui/names.ts";
import { formatCount, formatNumber } from "../../ui/numbers.ts";
import { t } from "../../ui/strings.ts";
import type { Inspected, Picture } from "../frame.ts";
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
    // Not every algorithm keeps Q-values.
    if (isPlain) setText(byId("plain-view"), grid.caption);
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
  const measures = (["error", "policy", "rms"] as const).some((name) =>
    panels.has(`${name}-chart`)
  );
  return { measures, inside: panels.tool !== "paint" };
}

/** Tell Python which of the costlier parts of a frame are wanted. */
export function look(lab: Lab, also: { measures?: true } = {}): Promise<unknown> {
  // If Python cannot start, the lab already says so.
  return lab.send({ do: "look", ...costlyParts(lab), ...also }).catch(() => {});
}

export function describeCell(cell: Inspected, { tile_names }: Picture): string {
  const { name, tile, values, optimal, value, exact, visits } = cell;
  const list = (numbers: number[]) =>
    numbers.map((value, action) => `${actionNames()[action]} ${formatNumber(value)}`).join(", ");
  const [own, best] = values ? [list(values), optimal && `${t("optimal")}: ${list(optimal)}`] : [
    value !== null && `V ${formatNumber(value)}`,
    exact !== null && `${t("exact")}: ${formatNumber(exact)}`,
  ];
  const seen = own && t("Visits: {count}", { count: formatCount(visits) });
  return [`${name} ${tileName(tile_names, tile)}`, own, seen, best].filter(Boolean).join(". ");
}

function renderCard(cell: Inspected | null, { grid }: Stage): void {
  const card = byId("cell-card"), hasNumbers = cell && (cell.values || cell.value !== null);
  card.hidden = !hasNumbers || !grid.layout;
  if (!hasNumbers || !grid.layout) return;
  const row = (tag: "th" | "td", ...texts: string[]) =>
    element("tr", {}, ...texts.map((text) => element(tag, {}, text)));
  const number = (value?: number | null) => typeof value === "number" ? formatNumber(value) : "–";
  const rows = cell.values
    ? [
      row("th", cell.name, "Q", t("optimal")),
      ...cell.values.map((value, action) =>
        row("td", actionNames()[action], number(value), number(cell.optimal?.[action]))
      ),
    ]
    : [
      row("th", cell.name, "V", t("exact")),
      row("td", "", number(cell.value), number(cell.exact)),
    ];
  card.replaceChildren(
    element("table", {}, ...rows),
    element(
      "p",
      { class: "hint of-learners" },
      t("Visits: {count}", { count: formatCount(cell.visits) }),
    ),
  );
  // Beside the cell, toward the middle, so that the card never covers it.
  const [x, y] = grid.layout.centre(cell.state), gap = grid.layout.size / 2 + 6;
  const { clientWidth, clientHeight } = grid.canvas;
  const left = x < clientWidth / 2 ? x + gap : x - gap - card.offsetWidth;
  const within = (at: number, most: number) => `${Math.max(0, Math.min(at, most))}px`;
  card.style.left = within(left, clientWidth - card.offsetWidth);
  card.style.top = within(y - card.offsetHeight / 2, clientHeight - card.offsetHeight);
}
