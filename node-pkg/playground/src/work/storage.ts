// The browser's storage. It may be refused or full, and the page then works without it.

import * as v from "valibot";

class Shelf<Key extends string> {
  readonly #area: "localStorage" | "sessionStorage";

  constructor(area: "localStorage" | "sessionStorage") {
    this.#area = area;
  }

  read(key: Key): string | undefined {
    try {
      return window[this.#area].getItem(`bashguard.${key}`) ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** It gives nothing unless the shelf holds JSON of that shape. */
  readAs<Schema extends v.GenericSchema>(key: Key, schema: Schema): v.InferOutput<Schema> | undefined {
    const result = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), this.read(key));
    return result.success ? result.output : undefined;
  }

  /** Says whether it was kept. */
  write(key: Key, value: string): boolean {
    try {
      window[this.#area].setItem(`bashguard.${key}`, value);
      return true;
    } catch {
      return false;
    }
  }
}

/** It lasts, and every tab sees it. */
export const browserShelf = new Shelf<"work" | "unreadable-work" | "theme">("localStorage");
/** It lasts through a reload, until the tab is closed. */
export const tabShelf = new Shelf<"history" | "draft" | "panel" | "scope">("sessionStorage");
