/** The reader's code for each page of the editor. Only their own typing, here, overwrites any. */
import type { Store } from "./store.ts";

export interface Version {
  code: string;
  /** When it was set aside, in milliseconds since 1970. */
  time: number;
}

const MOST_EARLIER = 20;

export class Drafts {
  /** What was last typed in this tab. Any other draft is set aside before it is overwritten. */
  private readonly typed = new Map<string, string | null>();

  constructor(private readonly store: Store) {}

  /** Null if the reader has changed nothing on this page. */
  read(page: string): string | null {
    return this.store.get(`draft:${page}`);
  }

  /** The next state of the text that is being typed. */
  write(page: string, code: string | null): void {
    const before = this.read(page);
    if (code === before) return;
    const isForeign = before !== this.typed.get(page);
    this.typed.set(page, code);
    this.store.set(`draft:${page}`, code);
    if (before !== null && isForeign) this.setAside(page, before);
  }

  /** Other code in place of the draft, which stays among the earlier versions. */
  restore(page: string, code: string | null): void {
    this.letGo(page);
    this.write(page, code);
    this.letGo(page);
  }

  /** Whatever is typed next does not carry on from this draft. */
  letGo(page: string): void {
    this.typed.delete(page);
  }

  /** Newest first. */
  earlier(page: string): Version[] {
    return JSON.parse(this.store.get(`earlier:${page}`) ?? "[]");
  }

  downloaded(page: string): void {
    for (const kind of ["draft", "earlier"]) this.store.copied(`${kind}:${page}`);
  }

  lastRun(page: string): string | null {
    return this.store.get(`ran:${page}`);
  }

  noteRun(page: string, code: string): void {
    this.store.note(`ran:${page}`, code);
    this.letGo(page);
  }

  isSolved(page: string): boolean {
    return this.store.get(`solved:${page}`) !== null;
  }

  markSolved(page: string): void {
    this.store.note(`solved:${page}`, "yes");
  }

  onChange(listener: (page: string) => void): void {
    this.store.onChange((key) => {
      const page = key.match(/^(?:draft|earlier|solved):(.*)$/s)?.[1];
      if (page !== undefined) listener(page);
    });
  }

  private setAside(page: string, code: string): void {
    const others = this.earlier(page).filter((version) => version.code !== code);
    const versions = [{ code, time: Date.now() }, ...others].slice(0, MOST_EARLIER);
    this.store.set(`earlier:${page}`, JSON.stringify(versions));
  }
}
