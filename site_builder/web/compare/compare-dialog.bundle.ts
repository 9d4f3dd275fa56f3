/** The Compare dialog: it ties the form, the runs, the results and the race together. */
import type { comparisonChart } from "../draw/compare-charts.ts";
import type { Lab } from "../lab/lab.ts";
import { all, byId, messageOf, onClick, setText } from "../ui/dom.ts";
import { copyText } from "../ui/files.ts";
import { sleep } from "../ui/pacing.ts";
import { t } from "../ui/strings.ts";
import { Form } from "./form.ts";
import { Pool } from "./pool.ts";
import { Race } from "./race.ts";
import type { Draft, Plan } from "./report.ts";
import { Results } from "./results.ts";
import { Session } from "./session.ts";

type Mode = "curves" | "sweep" | "race";

export class CompareDialog {
  private readonly dialog = byId<HTMLDialogElement>("compare-dialog");
  private readonly pool = new Pool();
  private readonly form: Form;
  private readonly session: Session;
  private readonly race: Race;
  private mode: Mode = "curves";
  /** Whether the form holds a comparison that deserves the address. */
  private isUsed = false;
  /** A form that the reader has worked on stays. Any other gives way to a new set-up in the lab. */
  private isEdited = false;
  private labWhenClosed = "";
  private checks = 0;
  private handingOver: Promise<unknown> | undefined;

  constructor(private readonly lab: Lab, draw: typeof comparisonChart) {
    this.form = new Form(() => lab.frame.settings, () => {
      this.isUsed = this.isEdited = true;
      this.check();
    });
    const results = new Results(draw, (run) => this.attempt(() => this.openRun(run)));
    this.session = new Session(this.pool, results);
    this.race = new Race(this.pool, {
      mayRun: (code) => this.mayRun(code),
      openInLab: (link) => this.openInLab(link),
      fail: (error) => this.complain(messageOf(error)),
    });

    for (const button of all("[data-mode]", this.dialog)) {
      button.addEventListener("click", () => {
        this.setMode(button.dataset.mode as Mode);
        // On a phone the form and the results are one column.
        byId(this.mode === "race" ? "compare-main" : "compare-form").scrollIntoView();
        this.check();
      });
    }
    onClick("compare-run", () => {
      if (this.session.isRunning) this.session.cancel();
      else this.attempt(() => this.run());
      byId("compare-main").scrollIntoView();
    });
    onClick("compare-copy", () => this.attempt(() => this.copyLink()));
    onClick("compare-close", () => this.dialog.close());
    this.dialog.addEventListener("close", () => this.dialog.open || this.tidyUp());
    addEventListener("popstate", () => showsComparison() || this.dialog.close());
  }

  async openFromLab(): Promise<void> {
    if (!this.isEdited && this.labSetup !== this.labWhenClosed) this.isUsed = false;
    if (!this.isUsed) this.form.startFromLab();
    await this.open();
    await this.check();
  }

  async openLink(link: string): Promise<void> {
    this.checks++;
    this.session.cancel();
    await this.open();
    let plan: Plan;
    try {
      plan = await this.lab.ask<Plan>({ do: "compare.read", link });
    } catch (error) {
      this.dialog.close();
      this.lab.reveal();
      throw error;
    }
    this.form.load(plan);
    this.isEdited = false;
    this.setMode(plan.options.sweep ? "sweep" : "curves");
    byId("compare-main").scrollIntoView();
    // Coming back to results that are still here does not run them again.
    if (this.session.hasFinished(this.form.draft())) await this.check();
    else this.attempt(() => this.run());
  }

  private get labSetup(): string {
    return JSON.stringify(this.lab.frame.settings);
  }

  private async open(): Promise<void> {
    // A run that is being brought back, as after a reload, must not be cut short.
    const { job } = this.lab.frame;
    if (this.lab.player.isPlaying || (job && job.kind !== "seek")) this.lab.pause();
    this.lab.stopOpening();
    // A modal dialog restyles the whole page, which is enough work for one task.
    await sleep(0);
    document.documentElement.classList.add("comparing");
    if (!this.dialog.open) this.dialog.showModal();
    await sleep(0);
    this.pool.warmUp();
  }

  private async tidyUp(): Promise<void> {
    document.documentElement.classList.remove("comparing");
    this.race.leave();
    this.labWhenClosed = this.labSetup;
    // A run on its way to the lab takes the next history entry, so that Back returns here.
    const handedOver = this.handingOver?.then(() => this.labWhenClosed = this.labSetup);
    await Promise.all([this.session.cancel(), handedOver]);
    if (this.dialog.open) return;
    if (showsComparison() && this.isUsed) this.lab.setAddress(null);
    this.pool.release();
  }

  private setMode(mode: Mode): void {
    this.mode = mode;
    this.form.isSweeping = mode === "sweep";
    for (const button of all("[data-mode]", this.dialog)) {
      button.setAttribute("aria-pressed", String(button.dataset.mode === mode));
    }
    for (const part of all("[data-modes]", this.dialog)) {
      part.hidden = !part.dataset.modes!.split(" ").includes(mode);
    }
    if (mode === "race") this.session.cancel();
    else this.race.leave();
  }

  /** Have Python check the form. Gives the plan, unless it is wrong or the form has moved on. */
  private async check(): Promise<Plan | null> {
    const check = ++this.checks;
    const reply = await this.plan(this.form.draft()).catch(messageOf);
    if (check !== this.checks || !this.dialog.open) return null;
    if (typeof reply === "string") {
      this.complain(reply);
      return null;
    }
    this.form.show(reply);
    this.complain(this.mode === "race" ? null : reply.refusal);
    if (this.isUsed) this.lab.setAddress(reply.link, { coversRun: true });
    if (this.mode === "race") this.race.enter(this.form.draft(), reply);
    else this.session.follow(this.form.draft());
    return reply;
  }

  private plan(draft: Draft): Promise<Plan> {
    return this.lab.ask<Plan>({ do: "compare.plan", draft });
  }

  private async run(): Promise<void> {
    this.isUsed = true;
    const plan = await this.check(), draft = this.form.draft();
    if (!plan || plan.refusal) return;
    const custom = plan.setups.filter((setup) => setup.algo === "custom");
    for (const code of new Set(custom.map((setup) => String(setup.code)))) {
      if (!await this.mayRun(code)) return;
    }
    if (this.dialog.open) await this.session.run(draft, plan);
  }

  private async mayRun(code: string): Promise<boolean> {
    const isAllowed = await this.lab.codeGate(code);
    if (!isAllowed) {
      this.complain(
        t("A set-up's code was not allowed to run. Remove it, or run again and allow it."),
      );
    }
    return isAllowed;
  }

  private async openRun(run: number): Promise<void> {
    const { draft } = this.session;
    this.openInLab(await this.lab.ask<string>({ do: "compare.link_of_run", draft, run }));
  }

  private openInLab(link: string): void {
    this.handingOver = this.lab.open(link);
    this.dialog.close();
    this.lab.reveal();
  }

  /** The link is that of the results on screen, even if the form has changed since. */
  private async copyLink(): Promise<void> {
    const { link, link_is_too_long } = await this.plan(this.session.draft!);
    if (link_is_too_long) {
      this.complain(t("These maps or this code are too long for a link. Save the CSV instead."));
    } else if (await copyText(`${location.href.split("#")[0]}#${link}`)) {
      setText(byId("compare-status"), t("Link copied."));
    }
  }

  private attempt(action: () => Promise<void>): void {
    action().catch((error) => this.complain(messageOf(error)));
  }

  private complain(message: string | null): void {
    const note = byId("compare-problem");
    note.hidden = message === null;
    setText(note, message ?? "");
    this.form.blame(message);
  }
}

function showsComparison(): boolean {
  return /[#&]compare=/.test(location.hash);
}
