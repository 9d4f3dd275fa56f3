/** One course's part of the browser's storage. What the browser refuses is held in memory. */

export type Shelf = Pick<Storage, "getItem" | "setItem" | "removeItem">;

export class Store {
  private readonly refused = new Map<string, string | null>();
  /** The refused keys that hold work of which the reader has no other copy. */
  private readonly atRisk = new Set<string>();
  private readonly listeners = new Set<(key: string) => void>();

  /** `shelf` is a function, since a browser may deny storage by throwing at the mere mention. */
  constructor(private readonly shelf: () => Shelf, private readonly prefix: string) {}

  get isAvailable(): boolean {
    return this.attempt((shelf) => shelf.getItem(this.prefix)) !== undefined;
  }

  get hasUnsavedWork(): boolean {
    return this.atRisk.size > 0;
  }

  get(key: string): string | null {
    if (this.refused.has(key)) return this.refused.get(key)!;
    return this.attempt((shelf) => shelf.getItem(this.prefix + key)) ?? null;
  }

  /** Keep the reader's work, or with null forget it. Gives whether it will survive a reload. */
  set(key: string, value: string | null): boolean {
    if (value === null) this.atRisk.delete(key);
    else this.atRisk.add(key);
    return this.note(key, value);
  }

  /** Like `set`, for a convenience whose loss is not worth a warning. */
  note(key: string, value: string | null): boolean {
    this.refused.delete(key);
    // The newest goes first: it may be shorter than it was, and make room for the others.
    for (const [name, text] of [[key, value] as const, ...this.refused]) {
      const isKept = this.attempt((shelf) => {
        if (text === null) shelf.removeItem(this.prefix + name);
        else shelf.setItem(this.prefix + name, text);
        return true;
      });
      if (isKept) [this.refused, this.atRisk].forEach((held) => held.delete(name));
      else this.refused.set(name, text);
    }
    this.announce(key);
    return !this.refused.has(key);
  }

  onChange(listener: (key: string) => void): void {
    this.listeners.add(listener);
  }

  /** This key has been written, here or in another tab. */
  announce(key: string): void {
    for (const listener of this.listeners) listener(key);
  }

  /** The reader has taken a copy, so leaving would lose nothing of this. */
  copied(key: string): void {
    this.atRisk.delete(key);
  }

  private attempt<T>(use: (shelf: Shelf) => T): T | undefined {
    try {
      return use(this.shelf());
    } catch {
      return undefined;
    }
  }
}
