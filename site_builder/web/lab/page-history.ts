/**
 * The one owner of the address, the history and the reader's place. It knows no DOM.
 *
 * An entry is a whole screen: the lab's run, at most one dialog or demo over it, and the place in
 * the text. Whatever replaces one of these gets a new entry, so Back gives the screen that was left.
 */
import type { Frame } from "./frame.ts";

/** Safari allows 100 history changes in 30 seconds: this pace, and a burst on top of it. */
const WRITE_EVERY_MS = 400;
const BURST = 20;

export type StoredRun = Pick<Frame, "link" | "future" | "previous">;

/** A block of the text and how far down the window it starts, or above the text, the scroll. */
export interface Place {
  block: number;
  top: number;
  scroll?: number;
}

export interface Entry {
  id: string;
  /** Entries whose runs have one name differ only in what else they show. */
  run: StoredRun & { name: string } | null;
  /** `pins`: the address is the screen's, and not the run's. */
  screen: { key: string; pins: boolean; saved?: unknown } | null;
  place: Place | null;
  /** Where the reader was when the lab was brought into view. */
  fromText: Place | null;
}

export interface Screen {
  /** A link with its key was followed, or history came to its entry: then it gets what it saved. */
  enter(fragment: string, saved: unknown): unknown;
  /** History has moved on. Hide, and keep the work. */
  leave(): void;
  /** It puts runs of its own in the lab, as a demo does. */
  drivesTheLab?: boolean;
}

export interface Browser {
  /** The address after its #, and the entry that the browser has for it. */
  current(): { fragment: string; entry: Entry | null };
  write(how: "push" | "replace", entry: Entry, fragment: string): void;
  followAnchor(anchor: string): void;
  /** `isNewLink`: followed or pasted just now, and not come back to. */
  setLayout(fragment: string, isNewLink: boolean): void;
  place(): Place | null;
  goToPlace(place: Place): void;
  goToAnchor(anchor: string): void;
  /** Gives whether that took the reader away from the text. */
  goToLab(): boolean;
  now(): number;
  after(ms: number, task: () => void): void;
}

export interface LabInHistory {
  readonly frame: Frame;
  readonly isBusy: boolean;
  /** Resolves to whether it worked. */
  restore(run: StoredRun, changes?: Record<string, unknown>): Promise<boolean>;
  /** Another screen is about to show. */
  navigated(): void;
  failed(error: unknown): void;
}

export class PageHistory {
  private readonly screens = new Map<string, Screen>();
  private entry = blankEntry();
  private fragment = "";
  /** The `view` and `panels` of the address, which stay as the run changes. */
  private layout = "";
  /** The browser's copy of an entry lags, and cannot be written once Back has left it. */
  private readonly left = new Map<string, { entry: Entry; fragment: string }>();
  /** The run in the lab. `version` is how frames tell it from the next. */
  private run: { name: string; version: string; link: string } | null = null;
  /** The run that Python has been asked to open, until it has. */
  private opening: Entry["run"] = null;
  private isWriteDue = false;
  private nextWrite = 0;

  constructor(private readonly browser: Browser, private readonly lab: LabInHistory) {}

  register(key: string, screen: Screen): void {
    this.screens.set(key, screen);
  }

  get cameFromText(): boolean {
    return this.entry.fromText !== null;
  }

  /** Call when the page opens. Gives null if the address asks for no run and no screen. */
  start(): Promise<unknown> | null {
    return this.arrive(true);
  }

  /** Call when the browser has gone to another entry. */
  moved(): void {
    // A new anchor may have been scrolled to already. Back and Forward leave the page still.
    const { entry, fragment } = this.browser.current();
    if (entry) this.entry.place = this.browser.place();
    this.depart(hasSettings(fragment));
    this.arrive(false);
  }

  /** Follow a link within the page. */
  go(fragment: string): void {
    this.entry.place = this.browser.place();
    this.write();
    if (!hasSettings(fragment)) return this.browser.followAnchor(fragment);
    this.push({ ...blankEntry(), screen: this.entry.screen }, fragment);
    this.showLink(false);
  }

  scrolled(): void {
    if (this.browser.current().entry?.id !== this.entry.id) return;
    this.entry.place = this.browser.place();
    this.writeSoon(false);
  }

  /** Replace the run, in an entry of its own. */
  open(link: string, changes?: Record<string, unknown>): Promise<boolean> {
    const screen = this.openBesideRun;
    this.push({ ...this.entry, run: null, screen }, this.addressOf(this.lab.frame.link));
    return this.restore({ link, future: null, previous: null }, newName(), changes).finally(() => {
      if (this.opening || this.entry.screen?.pins) return;
      this.showRun();
      this.write();
    });
  }

  /** The first call gives the screen an entry, and later ones keep that up to date. */
  show(key: string, fragment: string | null, saved?: unknown, { push = false } = {}): void {
    const screen = { key, pins: fragment !== null, saved };
    this.follow();
    const address = fragment === null ? this.runAddress : this.addressOf(fragment);
    if (push || this.entry.screen?.key !== key) {
      this.push({ ...this.entry, run: this.storedRun(), screen }, address);
    } else {
      [this.entry.screen, this.fragment] = [screen, address];
      this.writeSoon(!this.lab.isBusy);
    }
    if (this.isDriven) this.entry.run = this.run = this.opening = null;
  }

  /** Back opens the screen again, unless its entry is not to be kept. */
  close(key: string, { keep = true } = {}): void {
    if (this.entry.screen?.key !== key) return;
    this.follow();
    if (keep) this.push({ ...this.entry }, this.runAddress);
    this.entry.screen = null;
    this.showRun();
  }

  /** From the reader's first act on, the address and the entry follow the run. */
  follow(): void {
    const { frame } = this.lab;
    this.run ??= { name: newName(), version: versionOf(frame), link: frame.link };
  }

  /** Call with every frame. */
  track(): void {
    const { frame } = this.lab, { run } = this;
    if (!run || this.opening || this.isDriven) return;
    if (versionOf(frame) !== run.version) {
      this.run = { name: newName(), version: versionOf(frame), link: frame.link };
      const next = { ...this.entry, run: this.storedRun(), screen: this.openBesideRun };
      if (this.entry.run) return this.push(next, this.addressOf(frame.link));
    } else if (frame.link === run.link) {
      return; // The address stays as it was typed, a faulty one too, until the lab moves on.
    }
    this.run!.link = frame.link;
    this.showRun();
  }

  showLab(): void {
    const place = this.browser.place();
    if (this.browser.goToLab() && place?.scroll === undefined) this.entry.fromText = place;
    this.entry.place = this.browser.place();
  }

  returnToText(): void {
    const place = this.entry.fromText;
    this.entry.fromText = null;
    if (place) this.browser.goToPlace(place);
  }

  /** Bring the browser's copy up to date, as before the page goes. */
  write(): void {
    this.isWriteDue = false;
    const { entry } = this.browser.current();
    if (entry && entry.id !== this.entry.id) return; // The browser has left, and is yet to say so.
    this.browser.write("replace", this.entry, this.fragment);
    this.nextWrite = Math.max(this.nextWrite, this.browser.now()) + WRITE_EVERY_MS;
  }

  private arrive(isFirst: boolean): Promise<unknown> | null {
    const current = this.browser.current(), { screen: last } = this.entry;
    if (!current.entry) {
      [this.entry, this.fragment] = [{ ...blankEntry(), screen: last }, current.fragment];
      return this.showLink(isFirst);
    }
    const { entry, fragment } = this.left.get(current.entry.id) ?? current;
    [this.entry, this.fragment] = [entry!, fragment];
    const { run, screen, place } = this.entry;
    if (!isFirst) this.lab.navigated();
    if (last && last.key !== screen?.key) this.screens.get(last.key)?.leave();
    this.layout = layoutOf(fragment);
    this.browser.setLayout(fragment, false);
    const work: Promise<unknown>[] = [];
    if (this.isDriven) this.run = this.opening = null;
    else if (run && run.name !== this.run?.name) work.push(this.restore(run, run.name));
    else if (!run && !screen && hasSettings(fragment)) work.push(this.openAddress());
    else if (!screen?.pins && !this.opening) this.keepRun();
    if (screen) work.push(this.enter(screen.key, screen.saved));
    if (place) this.browser.goToPlace(place);
    this.writeSoon(true);
    return work.length ? Promise.all(work) : null;
  }

  /** A link that no entry was made for yet. The entry has the screen that was showing. */
  private showLink(isFirst: boolean): Promise<unknown> | null {
    const { entry, fragment } = this, link = withPlainKeys(fragment);
    const key = [...this.screens.keys()].find((key) => link.match(`(^|&)${key}=`));
    const last = entry.screen, wasDriven = this.isDriven;
    entry.screen = key ? { key, pins: true } : this.openBesideRun;
    if (!isFirst) this.lab.navigated();
    if (last && last.key !== entry.screen?.key) this.screens.get(last.key)?.leave();
    if (wasDriven) this.follow();
    entry.run = key || !hasSettings(fragment) ? this.storedRun() : null;
    if (hasSettings(fragment)) {
      this.layout = layoutOf(fragment);
      this.browser.setLayout(fragment, true);
    } else {
      this.browser.goToAnchor(fragment);
    }
    entry.place = this.browser.place();
    this.write();
    if (key) return this.enter(key, undefined);
    if (!hasSettings(fragment)) return null;
    if (!isFirst) this.showLab();
    return this.openAddress();
  }

  private async enter(key: string, saved: unknown): Promise<void> {
    const { entry } = this;
    try {
      await this.screens.get(key)?.enter(withPlainKeys(this.fragment), saved);
    } catch (error) {
      entry.screen = null;
      this.lab.failed(error);
    }
  }

  private async openAddress(): Promise<void> {
    const run = { link: withPlainKeys(this.fragment), future: null, previous: null };
    if (!await this.restore(run, newName()) && !this.opening && !this.isDriven) this.showLab();
  }

  private async restore(run: StoredRun, name: string, changes?: Record<string, unknown>) {
    const opening = this.opening = { ...run, name };
    this.run = { name, version: "", link: "" };
    const opened = await this.lab.restore(run, changes);
    if (this.opening !== opening) return opened;
    const { frame } = this.lab;
    this.opening = null;
    this.run = { name: opened ? name : newName(), version: versionOf(frame), link: frame.link };
    if (opened) this.keepRun();
    return opened;
  }

  /** Note the run in the entry, and in the address if that already shows a run. */
  private keepRun(): void {
    const hasMoved = this.entry.run && this.entry.run.link !== this.lab.frame.link;
    if (hasMoved && hasSettings(this.fragment)) return this.showRun();
    this.entry.run = this.storedRun();
    this.writeSoon(true);
  }

  private showRun(): void {
    this.entry.run = this.storedRun();
    if (!this.entry.screen?.pins) this.fragment = this.runAddress;
    this.writeSoon(!this.lab.isBusy);
  }

  /** `forAnotherRun`: even the opening run is then worth coming back to. */
  private depart(forAnotherRun: boolean): void {
    if (forAnotherRun && !this.isDriven) {
      this.follow();
      if (!hasSettings(this.fragment)) this.entry.run ??= this.storedRun();
    }
    this.left.set(this.entry.id, { entry: this.entry, fragment: this.fragment });
  }

  private push(entry: Entry, fragment: string): void {
    const last = this.entry.screen, place = this.entry.place = this.browser.place();
    this.depart(true);
    this.write();
    [this.entry, this.fragment] = [{ ...entry, id: newName(), place }, fragment];
    this.browser.write("push", this.entry, fragment);
    if (last && last.key !== entry.screen?.key) this.screens.get(last.key)?.leave();
  }

  /** A paused lab may write at once, since a reload can come at any moment. */
  private writeSoon(mayBurst: boolean): void {
    const wait = this.nextWrite - this.browser.now() - (mayBurst ? BURST * WRITE_EVERY_MS : 0);
    if (wait <= 0) return this.write();
    if (this.isWriteDue) return;
    this.isWriteDue = true;
    this.browser.after(Math.min(wait, WRITE_EVERY_MS), () => this.isWriteDue && this.write());
  }

  private storedRun(): Entry["run"] {
    const { link, future, previous } = this.lab.frame;
    if (this.opening) return this.opening;
    return this.run && { name: this.run.name, link, future, previous };
  }

  private get isDriven(): boolean {
    return !!this.screens.get(this.entry.screen?.key ?? "")?.drivesTheLab;
  }

  /** A screen with no address of its own stays open as the run changes. */
  private get openBesideRun(): Entry["screen"] {
    return this.entry.screen?.pins ? null : this.entry.screen;
  }

  private get runAddress(): string {
    const run = this.storedRun();
    return run ? this.addressOf(run.link) : this.layout;
  }

  private addressOf(link: string): string {
    return this.layout && !layoutOf(link) ? `${link}&${this.layout}` : link;
  }
}

function blankEntry(): Entry {
  return { id: newName(), run: null, screen: null, place: null, fromText: null };
}

function newName(): string {
  return Math.random().toString(36).slice(2);
}

/** A fork gives up part of a run, as a change after going back does. */
function versionOf({ run, forks }: Frame): string {
  return `${run}/${forks}`;
}

function hasSettings(fragment: string): boolean {
  return /=|%3d/i.test(fragment);
}

function layoutOf(fragment: string): string {
  return fragment.split("&").filter((pair) => /^(view|panels)=/i.test(pair)).join("&");
}

/** Keys ignore case. Python knows that too, but screens are chosen before it has started. */
function withPlainKeys(fragment: string): string {
  return fragment.replace(/(^|&)\w+=/g, (key) => key.toLowerCase());
}
