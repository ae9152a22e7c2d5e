// The work on the page, and who follows it. Every change goes through here, so every change can be undone.

import { same } from "../same.ts";
import { type Direction, History, type Timeline } from "./history.ts";
import type { SavedWork } from "./saved.ts";
import { ownWork, type State, type Visit } from "./state.ts";
import type { Work } from "./work.ts";

/** A function is given the work as it stands once other tabs' changes are in. */
export type Change = Partial<Work> | ((work: Work) => Partial<Work>);

export class Store {
  readonly #history: History<State>;
  readonly #saved: SavedWork;
  readonly #listeners: (() => void)[] = [];

  constructor(saved: SavedWork, earlier: Timeline<State> | undefined, sample: Work) {
    this.#saved = saved;
    this.#history = new History(
      earlier ?? { state: { ...(saved.news() ?? sample), visit: null, visiting: false }, undo: [], redo: [] },
    );
    this.catchUp();
  }

  get timeline(): Readonly<Timeline<State>> {
    return this.#history.timeline;
  }

  get state(): State {
    return this.timeline.state;
  }

  /** The work that is shown. */
  get work(): Work {
    const { visit, visiting } = this.state;
    return visiting && visit ? visit.work : ownWork(this.state);
  }

  /** Changes the work that is shown, and says whether that made a difference. */
  change(label: string, change: Change, joins = false): boolean {
    return this.#step(label, joins, ({ visit, visiting }) => {
      const parts = typeof change === "function" ? change(this.work) : change;
      return visiting && visit ? { visit: { ...visit, work: { ...visit.work, ...parts } } } : parts;
    });
  }

  startVisit(visit: Visit): void {
    this.#step(visit.fragment ? "opening the link" : "opening the example", false, () => ({ visit, visiting: true }));
  }

  /** Turns to the visited work or back, and discards neither. */
  showVisit(visiting: boolean): void {
    this.#step(visiting ? "leaving your work" : "going back to your work", false, () => ({ visiting }));
  }

  keepVisit(): void {
    this.#step("replacing your work", false, ({ visit }) => ({ ...visit?.work, visit: null, visiting: false }));
  }

  closeVisit(): void {
    this.#step("closing the visit", false, () => ({ visit: null, visiting: false }));
  }

  /** Undoes or redoes a step, and gives its label. */
  take(direction: Direction): string | undefined {
    return this.#transact(() => this.#history.take(direction));
  }

  /** Takes in what another tab has saved. It is a step of its own, unless a visit hides it. */
  catchUp(): void {
    const news = this.#saved.news();
    if (!news) return;
    if (this.state.visiting) this.#history.amend(news);
    else if (this.#history.change("a change from another tab", news, true)) this.#announce();
  }

  /** Calls the listener now, and whenever one of the parts changes. Listeners run in the order they were added. */
  watch(parts: (keyof Work)[], listener: (work: Work) => void): void {
    let last = this.work;
    this.#listeners.push(() => {
      const [before, now] = [last, this.work];
      last = now;
      if (parts.some((part) => before[part] !== now[part])) listener(now);
    });
    listener(last);
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  #step(label: string, joins: boolean, parts: (state: State) => Partial<State>): boolean {
    return this.#transact(() => this.#history.change(label, parts(this.state), joins));
  }

  /** It reads before it writes, so a tab that has slept cannot save over newer work. */
  #transact<Outcome>(act: () => Outcome): Outcome {
    this.catchUp();
    const before = ownWork(this.state);
    const outcome = act();
    if (!outcome) return outcome;
    this.#announce();
    if (!same(before, ownWork(this.state))) this.#saved.save(ownWork(this.state));
    return outcome;
  }

  #announce(): void {
    for (const listener of this.#listeners) listener();
  }
}
