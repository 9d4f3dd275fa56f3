/** The address follows the lab. Each run has its own history entry, so Back returns to the last. */
import { byId, messageOf } from "../ui/dom.ts";
import { t } from "../ui/strings.ts";
import type { Frame } from "./frame.ts";
import type { Lab } from "./lab.ts";
import { followView } from "./lab-only.ts";

/** Safari allows 100 history changes in 30 seconds: this pace, and a burst on top of it. */
const WRITE_EVERY_MS = 400;
const BURST = 20;

interface Entry {
  /** Tells this visit's run from one with the same number before a reload. */
  run: string;
  link: string;
  future: Frame["future"];
}

/** The `run` of an entry whose address is a dialog's. Its link is the run behind the dialog. */
const COVERED = "covered";

export class Address {
  readonly routes = new Map<string, (fragment: string) => unknown>();
  /** While a stroke of the brush starts run after run, they share one entry. */
  joinRuns = false;
  private readonly visit = Math.random().toString(36).slice(2);
  private following = false;
  private opening = 0;
  /** The run that the present history entry stands for. */
  private entry: Entry | null = null;
  private written = "";
  private timer: ReturnType<typeof setTimeout> | undefined;
  private nextWrite = 0;

  constructor(private readonly lab: Lab) {}

  /** Open what the address asks for. Gives null if it asks for nothing. */
  start(): Promise<unknown> | null {
    this.lab.onFrame((frame) => this.track(frame));
    addEventListener("popstate", () => {
      // On a phone, a link in the text is far from the lab that it sets up.
      const isNew = !history.state && !this.routeFor(withPlainKeys(location.hash.slice(1)));
      if (this.navigate() && isNew) this.lab.reveal();
    });
    addEventListener("pagehide", () => this.flush());
    addEventListener("beforeunload", () => this.flush());
    const stored = history.state as Entry | null;
    if (stored?.run === COVERED) this.restore(stored.link, stored);
    return this.navigate();
  }

  /** From now on the address shows the lab's link. */
  follow(): void {
    this.following = true;
  }

  /** Show this fragment, in an entry of its own, until the lab is followed again. */
  pin(fragment: string | null, coversRun: boolean): void {
    this.flush();
    this.following = fragment === null;
    if (fragment === null) {
      this.written = "";
      return this.track(this.lab.frame);
    }
    this.lab.stopOpening();
    const shown = location.hash.slice(1);
    const isPinned = (history.state?.run ?? COVERED) === COVERED;
    const isSameKind = shown.split("=")[0] === fragment.split("=")[0] && isPinned;
    const covered = coversRun ? { ...this.entryFor(this.lab.frame), run: COVERED } : null;
    this.entry = null;
    write(isSameKind ? "replaceState" : "pushState", covered, `#${fragment}`);
  }

  private navigate(): Promise<unknown> | null {
    clearTimeout(this.timer);
    this.timer = undefined;
    const fragment = location.hash.slice(1), stored = history.state as Entry | null;
    const asksForSettings = /=|%3d/i.test(fragment);
    if (stored ? stored.run === this.entry?.run : !asksForSettings) {
      if (!asksForSettings) this.checkAnchor(fragment);
      // Only the place in the text has changed. The entry carries the run, for a reload.
      if (this.entry) write("replaceState", this.entry, asksForSettings && `#${this.entry.link}`);
      return null;
    }
    const link = asksForSettings ? withPlainKeys(fragment) : stored!.link;
    const handler = this.routeFor(link);
    this.lab.stopOpening();
    if (!handler) return this.open(link, stored);
    this.following = false;
    return Promise.resolve(handler(link)).then(
      () => {},
      (error) => this.lab.tell(messageOf(error)),
    );
  }

  private routeFor(link: string): ((fragment: string) => unknown) | undefined {
    return [...this.routes].find(([key]) => link.match(`(^|&)${key}=`))?.[1];
  }

  /** A link cut before its first = looks like an anchor. */
  private checkAnchor(fragment: string): void {
    if (!fragment || fragment === "top") return;
    if (document.getElementById(new URLSearchParams(`id=${fragment}`).get("id")!)) return;
    // Part of the page may be yet to come.
    if (document.readyState === "loading") {
      return addEventListener("DOMContentLoaded", () => this.checkAnchor(fragment));
    }
    const name = fragment.slice(0, 40);
    this.lab.tell(t("This page has no section named {name}. The link may be cut short.", { name }));
  }

  private async restore(link: string, stored: Entry | null): Promise<boolean> {
    const opened = await this.lab.open(link);
    // An entry from another copy of the lab may not be readable. The run itself is open by now.
    const recall = opened && stored?.future &&
      { do: "recall", future: stored.future, previous: null };
    if (recall) await this.lab.send(recall).catch(() => {});
    return opened;
  }

  private async open(link: string, stored: Entry | null): Promise<void> {
    const { lab } = this;
    followView(link);
    byId("lab-live").classList.add("opening");
    this.opening++;
    const opened = await this.restore(link, stored);
    if (--this.opening) return;
    byId("lab-live").classList.remove("opening");
    // The address stays as it was typed, a faulty one too, until the lab moves on.
    this.entry = opened ? this.entryFor(lab.frame) : null;
    this.written = lab.frame.link;
    if (opened) write("replaceState", this.entry, false);
    else lab.reveal();
  }

  private entryFor(frame: Frame): Entry {
    return { run: `${this.visit}/${frame.run}`, link: frame.link, future: frame.future };
  }

  private track(frame: Frame): void {
    if (!this.following || this.opening || frame.link === this.written) return;
    const entry = this.entryFor(frame);
    const leavesSomething = this.entry || location.hash.includes("=");
    if (entry.run !== this.entry?.run && leavesSomething && !this.joinRuns) {
      this.flush();
      write("pushState", entry, `#${entry.link}`);
      [this.entry, this.written] = [entry, entry.link];
      return;
    }
    this.entry = entry;
    // A paused lab writes at once, since a reload may come at any moment.
    const credit = frame.job || this.lab.player.isPlaying ? 0 : BURST * WRITE_EVERY_MS;
    const wait = Math.min(this.nextWrite - credit - performance.now(), WRITE_EVERY_MS);
    if (wait <= 0) this.flush();
    else this.timer ??= setTimeout(() => this.flush(), wait);
  }

  private flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!this.following || !this.entry || this.entry.link === this.written) return;
    write("replaceState", this.entry, `#${this.entry.link}`);
    this.written = this.entry.link;
    this.nextWrite = Math.max(this.nextWrite, performance.now()) + WRITE_EVERY_MS;
  }
}

/** Keys ignore case. Python knows that too, but routes are chosen before it has started. */
function withPlainKeys(fragment: string): string {
  return fragment.replace(/(^|&)\w+=/g, (key) => key.toLowerCase());
}

function write(method: "pushState" | "replaceState", entry: Entry | null, url: string | false) {
  try {
    history[method](entry, "", url || undefined);
  } catch {
    // A sandboxed frame has no history of its own. Copy link still works there.
  }
}
