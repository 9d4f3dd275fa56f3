/** A task in the lab. Its runs are made in a worker of their own, so the reader's run is left alone. */
import type { Lab } from "../lab/lab.ts";
import type { Finding, Goal, Judgement } from "../protocol/tasks.ts";
import { Python } from "../python/client.ts";
import { all, element, setText } from "../ui/dom.ts";
import { t } from "../ui/strings.ts";
import { type Answer, keep, kept, type Value } from "./answers.ts";
import { Feedback } from "./feedback.ts";

const PATIENCE_MS = 120_000;

/** As homework, its answer is the link of the last run that met the goals. */
export class LabTask implements Answer {
  private readonly feedback: Feedback;
  private python: Python | null = null;
  /** The lab's settings that the verdict is about. */
  private judged: string | null = null;
  private shown: Value | null = null;

  constructor(private readonly lab: Lab, readonly card: HTMLElement) {
    this.feedback = new Feedback(card);
    card.querySelector(".check-answer")!.addEventListener("click", () => this.check());
    lab.onFrame(({ settings }) => {
      if (this.judged !== null && this.judged !== JSON.stringify(settings)) this.rest();
    });
  }

  get value(): Value | null {
    return this.card.dataset.homework ? kept(this.card.dataset.item!) : null;
  }

  set value(link: Value | null) {
    if (this.card.dataset.homework) keep(this.card.dataset.item!, link);
  }

  refresh(): Promise<void> {
    if (this.shown !== this.value) this.rest();
    return Promise.resolve();
  }

  /** With no verdict to show, the card shows what is saved. */
  private rest(): void {
    this.python?.stop();
    this.python = this.judged = null;
    this.shown = this.value;
    this.feedback.clear();
    this.showFindings([]);
    if (this.shown) this.feedback.say("", t("Your answer is saved."), ...runLink(this.shown));
  }

  private async check(): Promise<void> {
    await this.lab.opened();
    this.rest();
    const { link, settings } = this.lab.frame, goal: Goal = JSON.parse(this.card.dataset.goal!);
    this.judged = JSON.stringify(settings);
    const python = this.python = new Python({ patienceMs: PATIENCE_MS });
    const asked: Promise<Judgement> = python.call({ do: "tasks.judge", goal, link });
    const judgement = await this.feedback.awaiting(asked, t("Training with your settings…"));
    python.stop();
    if (judgement) this.announce(judgement);
  }

  private announce({ met, link, findings }: Judgement): void {
    this.showFindings(findings);
    const words = [met ? t("Right.") : t("Not yet.")];
    if (met && this.card.dataset.homework) {
      this.value = this.shown = link;
      words.push(t("Your answer is saved."));
    } else if (this.value) {
      words.push(t("Your earlier answer is still saved."));
    }
    this.feedback.say(met ? "success" : "problem", words.join(" "), ...runLink(link));
  }

  private showFindings(findings: Finding[]): void {
    all(".found", this.card).forEach((place, index) => {
      const { holds = false, found = null } = findings[index] ?? {};
      const verdict = holds ? t("Met:") : t("Not met:");
      setText(place, found === null ? "" : `${verdict} ${found}`);
      place.classList.toggle("holds", holds);
    });
  }
}

function runLink(link: Value): (Node | string)[] {
  return [" ", element("a", { href: `#${link}` }, t("Open that run"))];
}
