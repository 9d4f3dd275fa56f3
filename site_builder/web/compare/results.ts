/** The chart, the table and the ways from them to a single run or a file. */
import type { comparisonChart, Drawn } from "../draw/compare-charts.ts";
import { all, byId, element, onClick, setText } from "../ui/dom.ts";
import { standaloneSvg } from "../ui/export.ts";
import { download } from "../ui/files.ts";
import { oncePerScreenFrame } from "../ui/pacing.ts";
import { t } from "../ui/strings.ts";
import { colourOf, type Conclusion, type RunScore, type View } from "./report.ts";
import { describeRun, runStrip } from "./strip.ts";

const EXPORT_SIZE = { width: 720, height: 400 };

/** A line should not break inside "α 0.5" or "8 ± 2". */
function unbroken(text: string): string {
  return text.replace(/ (?=[±\d-])/g, "\u00a0");
}

export class Results {
  private view: View | null = null;
  private conclusion: Conclusion | null = null;
  private runs: RunScore[][] = [];
  private chosen = 0;
  private drawn: Drawn | null = null;
  private width = 0;
  private readonly chart = byId("compare-chart");
  private readonly rowPicker = byId<HTMLSelectElement>("compare-pick-row");
  private readonly runPicker = byId<HTMLSelectElement>("compare-pick-run");
  private readonly redraw = oncePerScreenFrame(() => this.drawChart());

  constructor(
    private readonly draw: typeof comparisonChart,
    private readonly openRun: (run: number) => void,
  ) {
    new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width === this.width) return;
      this.width = contentRect.width;
      this.redraw();
    }).observe(this.chart);
    this.chart.addEventListener("click", (event) => this.chooseAt(event));
    this.rowPicker.addEventListener("change", () => this.choose(this.rowPicker.selectedIndex));
    onClick("compare-open-run", () => this.runPicker.value && openRun(+this.runPicker.value));
    onClick("compare-svg", () => {
      download("comparison.svg", standaloneSvg(draw(this.view!, EXPORT_SIZE).svg));
    });
    for (const button of all("[data-csv]", byId("compare-tools"))) {
      const table = button.dataset.csv!;
      button.addEventListener("click", () => {
        download(`comparison-${table}.csv`, this.conclusion!.csv[table]);
      });
    }
  }

  /** Results so far, or with null none. */
  showPartial(view: View | null): void {
    [this.view, this.conclusion, this.runs] = [view, null, []];
    this.render();
  }

  showFinal(conclusion: Conclusion, measure: string): void {
    const isNew = conclusion !== this.conclusion;
    const view = this.view = conclusion.views[measure];
    [this.conclusion, this.runs] = [conclusion, conclusion.runs[measure]];
    this.rowPicker.replaceChildren(
      ...view.rows.map((row) => new Option(`${row.label}: ${row.score || "–"}`)),
    );
    all('[data-csv="curves"]')[0].hidden = view.sweeps.length > 0;
    this.choose(isNew ? view.winner : this.chosen);
  }

  private choose(row: number): void {
    this.chosen = this.rowPicker.selectedIndex = row;
    this.runPicker.replaceChildren(
      ...this.runs[row].map((run) => new Option(describeRun(run), String(run[0]))),
    );
    this.render();
  }

  private chooseAt({ clientX, clientY }: MouseEvent): void {
    if (!this.conclusion || !this.drawn?.spots.length) return;
    const { left, top } = this.drawn.svg.getBoundingClientRect();
    const away = this.drawn.spots.map(({ x, y }) =>
      Math.hypot(left + x - clientX, top + y - clientY)
    );
    this.choose(this.drawn.spots[away.indexOf(Math.min(...away))].row);
  }

  private render(): void {
    const { view } = this;
    byId("compare-empty").hidden = view !== null;
    byId("compare-findings").hidden = view === null;
    for (const id of ["compare-tools", "compare-picker"]) byId(id).hidden = !this.conclusion;
    this.chart.classList.toggle("choosable", Boolean(this.conclusion && view?.sweeps.length));
    this.redraw();
    if (!view) return;
    setText(byId("compare-heading"), view.heading);
    const howTo = view.sweeps.length
      ? [t("The table shows each set-up's best point, and the one that you click in the chart.")]
      : [];
    setText(byId("compare-notes"), [...view.notes, ...howTo].join(" "));
    byId("compare-problems").replaceChildren(
      ...view.problems.map((text) => element("p", { class: "note problem" }, text)),
    );
    const shown = new Set([...view.best_rows, ...(this.conclusion ? [this.chosen] : [])]);
    const scores = [...shown].flatMap((row) => this.runs[row] ?? [])
      .flatMap(([, , score]) => score ?? []);
    const range = [Math.min(...scores), Math.max(...scores)] as const;
    byId("compare-rows").replaceChildren(...[...shown].map((row) => this.tableRow(row, range)));
  }

  private tableRow(index: number, range: readonly [number, number]): HTMLElement {
    const row = this.view!.rows[index], runs = this.runs[index];
    const count = t("Runs finished: {count}", { count: row.finished });
    return element(
      "tr",
      { style: `--series: var(--${colourOf(row.setup)})` },
      element("th", { scope: "row" }, unbroken(row.label)),
      element("td", { class: "score" }, row.score || "–"),
      element("td", { class: "verdict" }, unbroken(row.verdict || count)),
      element("td", { class: "strip" }, runs ? runStrip(runs, range, this.openRun) : ""),
    );
  }

  private drawChart(): void {
    const { view, width } = this;
    if (!width) return;
    const height = Math.round(Math.max(240, Math.min(width * 0.7, innerHeight * 0.44)));
    this.drawn = view && this.draw(view, { width, height }, this.conclusion && this.chosen);
    this.chart.replaceChildren(this.drawn?.svg ?? "");
  }
}
