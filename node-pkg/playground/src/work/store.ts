// The current work, and who follows it.

import type { Work } from "./work.ts";

export class Store {
  #work: Work;
  readonly #listeners: (() => void)[] = [];

  constructor(work: Work) {
    this.#work = work;
  }

  get work(): Work {
    return this.#work;
  }

  set(change: Partial<Work>): void {
    this.#work = { ...this.#work, ...change };
    for (const listener of this.#listeners) listener();
  }

  /** Calls the listener now, and whenever one of the parts changes. Listeners run in the order they were added. */
  watch(parts: (keyof Work)[], listener: (work: Work) => void): void {
    let last = this.#work;
    this.#listeners.push(() => {
      const changed = parts.some((part) => last[part] !== this.#work[part]);
      last = this.#work;
      if (changed) listener(last);
    });
    listener(last);
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }
}
