/** All that the Compare dialog knows and does, with no DOM. Its views draw it and report to it. */
import type { Plan } from "../protocol/compare.ts";
import { t } from "../ui/strings.ts";
import { type Job, Outcome } from "./outcome.ts";
import { Race, type Track } from "./race.ts";
import {
  blankScreen,
  CODE_KEYS,
  type Draft,
  draftOf,
  inWorld,
  type Mode,
  type Screen,
  screenOf,
} from "./screen.ts";

/** What a history entry keeps. Results are too large for it, so a reload makes them again. */
export interface Saved {
  id: string;
  screen: Screen;
  /** What the results are of, unless they were cancelled. */
  ran: Draft | null;
}

export interface Problem {
  message: string;
  /** The message without its key and set-up. */
  reason?: string;
  key?: string | null;
  setup?: number | null;
}

export interface Host {
  usualOptions: Draft;
  /** The settings that make a world. */
  worldKeys: string[];
  track: Track;
  read(link: string): Promise<Plan>;
  plan(draft: Draft): Promise<Plan>;
  makeJob(outcome: Outcome): Job;
  labSetup(): Draft;
  rivalOf(algo: string): string;
  mayRun(code: string): Promise<boolean>;
  /** Update the history entry, or with `isNew` add one. */
  remember(link: string, saved: Saved, isNew: boolean): void;
  changed(): void;
}

/** What one history entry stands for. */
interface Visit {
  id: string;
  screen: Screen;
  outcome: Outcome | null;
  /** The last plan that Python accepted. */
  plan: Plan | null;
}

const MOST_VISITS_KEPT = 20;

export class CompareState {
  isOpen = false;
  problem: Problem | null = null;
  readonly race: Race;
  private visit: Visit;
  private readonly visits = new Map<string, Visit>();
  private labWhenLeft = "";
  /** Counts questions to Python, so that only the answer to the last one is used. */
  private asked = 0;

  constructor(private readonly host: Host) {
    this.visit = { id: "", screen: blankScreen(host.usualOptions), outcome: null, plan: null };
    this.race = new Race(host.track, () => this.save(), (error) => this.complain(error));
  }

  get screen(): Screen {
    return this.visit.screen;
  }

  get plan(): Plan | null {
    return this.visit.plan;
  }

  get outcome(): Outcome | null {
    return this.visit.outcome;
  }

  /** Whether the results on screen are of other settings than the form's. */
  get isStale(): boolean {
    const { outcome, plan, problem } = this;
    return Boolean(outcome && plan && !plan.race && (problem?.key || !outcome.serves(plan)));
  }

  get hasLabsWorld(): boolean {
    const lab = this.host.labSetup();
    return (this.plan?.setups ?? []).every(({ values }) =>
      this.host.worldKeys.every((key) =>
        Number(values[key]) === Number(lab[key]) || values[key] === lab[key]
      )
    );
  }

  async openFromLab(): Promise<void> {
    const lab = this.host.labSetup();
    this.branch();
    const { screen } = this;
    if (!screen.isEdited && JSON.stringify(lab) !== this.labWhenLeft) {
      screen.setups = [lab, { ...lab, algo: this.host.rivalOf(lab.algo) }];
      screen.race = { lanes: [0, 1], step: 0 };
    }
    this.isOpen = true;
    await this.check();
  }

  /** A link was followed, or with `saved`, Back, Forward or a reload came to an entry. */
  async enter(link: string, saved?: Saved): Promise<void> {
    const known = saved && this.visits.get(saved.id);
    if (!known?.outcome || known.outcome !== this.outcome) this.outcome?.cancel();
    this.race.leave();
    [this.isOpen, this.problem] = [true, null];
    if (known) {
      this.visit = known;
      await this.check();
    } else if (saved) {
      this.add({ ...saved, outcome: null, plan: null });
      const { ran } = saved, { visit } = this;
      const plan = ran && await this.host.plan(ran).catch(() => null);
      if (ran && plan && this.visit === visit) await this.start(ran, plan, false);
      if (this.visit === visit) await this.check();
    } else {
      const asked = ++this.asked;
      this.host.changed();
      const plan = await this.host.read(link);
      if (asked !== this.asked) return;
      this.add({
        id: newId(),
        screen: screenOf(plan, this.host.usualOptions),
        outcome: null,
        plan,
      });
      await (plan.race ? this.check() : this.run());
    }
  }

  /** Finished runs are kept, and Run goes on from them. */
  leave(): void {
    this.asked++;
    this.isOpen = false;
    this.outcome?.cancel();
    this.race.leave();
    this.noteLab();
    this.host.changed();
  }

  /** What the lab holds now came from here, so it is no reason to start afresh. */
  noteLab(): void {
    this.labWhenLeft = JSON.stringify(this.host.labSetup());
  }

  setMode(mode: Mode): Promise<unknown> {
    this.screen.mode = mode;
    if (mode !== "race") this.race.leave();
    this.problem = null;
    return this.check();
  }

  setOptions(changes: Draft): Promise<unknown> {
    // An episode is many steps.
    const length = changes.unit &&
      { length: changes.unit === "steps" ? "10000" : "200", from: "1" };
    Object.assign(this.screen.options, changes, length);
    return this.check();
  }

  edit(index: number, key: string, value: string): Promise<unknown> {
    if (key === "world") return this.moveTo(value, index);
    const { setups } = this.screen, edited = { ...setups[index], [key]: value };
    if (edited.algo === "custom" && !edited.code) {
      Object.assign(edited, codeOf(this.host.labSetup()));
    }
    return this.setSetups(setups.map((setup, at) => at === index ? edited : setup));
  }

  /** Without `index`, every set-up moves. */
  moveTo(world: string, index?: number): Promise<unknown> {
    return this.setSetups(
      this.screen.setups.map((setup, at, all) =>
        at === (index ?? at) ? inWorld(setup, world, all, this.host.worldKeys) : setup
      ),
    );
  }

  useLabsWorld(): Promise<unknown> {
    const lab = this.host.labSetup(), keys = [...this.host.worldKeys, "world", "limit"];
    const world = Object.fromEntries(keys.map((key) => [key, lab[key]]));
    return this.setSetups(this.screen.setups.map((setup) => ({ ...setup, ...world })));
  }

  addSetup(fromLab: boolean): Promise<unknown> {
    const { setups } = this.screen, like = fromLab ? this.host.labSetup() : setups.at(-1);
    return this.setSetups([...setups, { ...like, name: "" }]);
  }

  removeSetup(index: number): Promise<unknown> {
    this.branch(true);
    const { race, setups } = this.screen;
    race.lanes = race.lanes.map((setup) => setup > index ? setup - 1 : setup);
    return this.setSetups(setups.filter((_setup, at) => at !== index));
  }

  /** Never cancels or repeats anything, however often it is pressed. */
  async run(): Promise<void> {
    const plan = await this.check();
    if (plan && !plan.refusal) await this.start(draftOf(this.screen), plan, true);
  }

  cancel(): void {
    this.outcome?.cancel();
    this.save();
  }

  pick(row: number, run: number | null = null): void {
    Object.assign(this.screen, { row, run });
    this.save();
  }

  setLane(lane: number, setup: number): Promise<unknown> {
    this.screen.race.lanes[lane] = setup;
    return this.check();
  }

  toggleRace(): Promise<unknown> {
    this.race.isPlaying = !this.race.isPlaying;
    return this.check();
  }

  stepRace(): Promise<unknown> {
    this.race.isPlaying = false;
    this.screen.race.step++;
    return this.check();
  }

  restartRace(): Promise<unknown> {
    this.race.isPlaying = false;
    if (this.screen.race.step) this.branch(true);
    this.screen.race.step = 0;
    return this.check();
  }

  /** The link of the race or the results on screen, even if the form has changed since. */
  async link(): Promise<string> {
    const { screen, outcome } = this;
    const shown = screen.mode !== "race" && outcome &&
      { ...outcome.draft, measure: outcome.measure };
    const { link, link_is_too_long } = await this.host.plan(shown || draftOf(screen));
    if (!link_is_too_long) return link;
    throw new Error(t("These maps or this code are too long for a link. Save the CSV instead."));
  }

  complain(error: unknown): void {
    this.problem = error as Problem;
    this.host.changed();
  }

  private setSetups(setups: Draft[]): Promise<unknown> {
    Object.assign(this.screen, { setups, isEdited: true });
    return this.check();
  }

  /** Have Python check the form. Gives the plan, unless it is wrong or the form has moved on. */
  private async check(): Promise<Plan | null> {
    const asked = ++this.asked, { screen } = this;
    screen.race.lanes = screen.race.lanes.map((setup) => Math.min(setup, screen.setups.length - 1));
    this.host.changed();
    const reply = await this.host.plan(draftOf(screen)).catch((error: Problem) => error);
    if (asked !== this.asked) return null;
    if ("message" in reply) {
      // The new unit or algorithm has no such measure.
      if (reply.key === "measure" && screen.options.measure) {
        screen.options.measure = "";
        return this.check();
      }
      this.race.leave();
      this.problem = reply;
      this.save();
      return null;
    }
    this.visit.plan = reply;
    screen.setups = reply.setups.map(({ values }, at) => {
      return { ...values, ...!values.code && codeOf(screen.setups[at]) };
    });
    this.problem = reply.refusal ? { message: reply.refusal } : null;
    if (!reply.race) this.outcome?.follow(reply);
    this.save();
    if (reply.race) {
      const entrants = screen.race.lanes.map((setup) => reply.setups[setup]);
      if (!await this.mayRun(entrants)) this.race.leave();
      else if (asked === this.asked) this.race.follow(entrants, screen.race);
    }
    return reply;
  }

  private async start(draft: Draft, plan: Plan, isNews: boolean): Promise<void> {
    const { visit, host } = this;
    const kept = [visit, ...this.visits.values()].find(({ outcome }) => outcome?.serves(plan));
    if (!kept?.outcome?.isComplete && !await this.mayRun(plan.setups)) return;
    if (this.visit !== visit || !this.isOpen) return;
    if (!this.outcome?.serves(plan)) {
      this.outcome?.cancel();
      if (this.outcome) this.branch(true);
      if (isNews) Object.assign(this.screen, { row: null, run: null });
      this.visit.outcome = kept?.outcome ??
        new Outcome(draft, plan, host.makeJob, host.changed, (error) => this.complain(error));
    }
    this.outcome!.start();
    this.outcome!.follow(plan);
    this.save();
  }

  private async mayRun(setups: Plan["setups"]): Promise<boolean> {
    for (const code of new Set(setups.flatMap(({ code }) => code ?? []))) {
      if (await this.host.mayRun(code)) continue;
      const message = t(
        "A set-up's code was not allowed to run. Remove it, or run again and allow it.",
      );
      this.complain({ message });
      return false;
    }
    return true;
  }

  /** Go on with a copy, and leave the present screen for Back to return to. */
  private branch(needsEntry = false): void {
    this.add({ ...this.visit, id: newId(), screen: structuredClone(this.screen) });
    if (needsEntry) this.save(true);
  }

  private add({ id, screen, outcome, plan }: Visit): void {
    this.visits.set(id, this.visit = { id, screen, outcome, plan });
    if (this.visits.size > MOST_VISITS_KEPT) this.visits.delete([...this.visits.keys()][0]);
  }

  private save(isNew = false): void {
    const { id, screen, outcome, plan } = this.visit;
    const ran = outcome && (outcome.isRunning || outcome.isComplete) ? outcome.draft : null;
    if (this.isOpen && plan) this.host.remember(plan.link, { id, screen, ran }, isNew);
    this.host.changed();
  }
}

function codeOf(setup: Draft): Draft {
  return Object.fromEntries(Object.entries(setup).filter(([key]) => CODE_KEYS.includes(key)));
}

/** Entries from before a reload must not be taken for this page's. */
function newId(): string {
  return Math.random().toString(36).slice(2);
}
