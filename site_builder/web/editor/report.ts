/** What came of a run or a check: a verdict, perhaps a failing case, and what was printed. */
import { byId, element, setText } from "../ui/dom.ts";
import { t } from "../ui/strings.ts";

export interface Mistake {
  reason: string;
  line?: number | null;
  callers?: number[];
}

/** What qengine/worker/reader.py answers with. */
export interface Verdict {
  error?: Mistake;
  printed?: string;
  using?: string;
  passed?: number;
  inputs?: string;
  expected?: string;
  got?: string;
  why?: string;
}

type Tone = "" | "problem" | "success";

export class Report {
  private readonly verdict = byId("editor-verdict");

  constructor(private readonly goTo: (line: number) => void) {}

  clear(): void {
    this.verdict.replaceChildren();
    this.printed("");
  }

  say(tone: Tone, ...parts: (Node | string)[]): void {
    const note = element("p", { class: `note ${tone}` }, ...parts);
    this.verdict.replaceChildren(note);
    setText(byId("editor-announcer"), note.textContent!);
    byId("editor-output").hidden = false;
    byId("editor-output").scrollTop = 0;
  }

  mistake({ reason, line, callers = [] }: Mistake): void {
    const link = (text: string, to: number) => action(text, () => this.goTo(to), "line-link");
    this.say(
      "problem",
      ...line ? [link(t("Line {line}", { line }), line), " "] : [],
      reason,
      ...callers.flatMap((line) => [" ", link(t("Called from line {line}", { line }), line)]),
    );
  }

  /** The one case that the answer got wrong. */
  failure({ error, why, inputs, expected, got }: Verdict): void {
    if (error) {
      this.mistake({ ...error, reason: why ? `${error.reason}. ${why}` : error.reason });
    } else {
      const reason = why || t("Here is a case that comes out differently.");
      this.say("problem", element("strong", {}, t("Not yet.")), " ", reason);
    }
    if (inputs === undefined) return;
    const cell = (name: string, label: string, text = "") =>
      element("div", { class: name }, element("dt", {}, label), element("dd", {}, text));
    this.verdict.append(element(
      "dl",
      { class: "failing-case" },
      cell("inputs", t("Inputs"), inputs),
      cell("expected", t("Expected"), expected),
      cell("got", t("Got"), got ?? t("an error")),
    ));
  }

  printed(text: string): void {
    const lines = byId("editor-console");
    const followsEnd = lines.scrollTop + lines.clientHeight >= lines.scrollHeight - 4;
    setText(lines, text);
    byId("editor-printed").hidden = !text;
    byId("editor-output").hidden = !text && !this.verdict.hasChildNodes();
    if (followsEnd) lines.scrollTop = lines.scrollHeight;
  }
}

export function action(text: string, act: () => void, className = ""): HTMLButtonElement {
  const button = element("button", { class: className }, text);
  button.addEventListener("click", act);
  return button;
}
