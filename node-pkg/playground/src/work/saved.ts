// What survives a reload: the work, which all tabs share, and each tab's history.

import * as v from "valibot";

import type { Step, Timeline } from "./history.ts";
import { State } from "./state.ts";
import { browserShelf, tabShelf } from "./storage.ts";
import { parseWork, type Work } from "./work.ts";

/** For each of undo and redo. Browsers give a tab about five million in all. */
const MAX_HISTORY_CHARACTERS = 1_000_000;

export class SavedWork {
  /** The stored text as this tab last read or wrote it. */
  #seen: string | undefined;
  readonly #onTrouble: (message: string) => void;
  #isRefused = false;

  constructor(onTrouble: (message: string) => void) {
    this.#onTrouble = onTrouble;
  }

  /** The work, if it was saved since this tab last looked. */
  news(): Work | undefined {
    const text = browserShelf.read("work");
    if (text === undefined || text === this.#seen) return undefined;
    this.#seen = text;
    try {
      return parseWork(text);
    } catch {
      browserShelf.write("unreadable-work", text);
      return void this.#onTrouble("The saved work cannot be read. It is set aside as `bashguard.unreadable-work`.");
    }
  }

  save(work: Work): void {
    const text = JSON.stringify(work);
    const isKept = browserShelf.write("work", text);
    if (isKept) this.#seen = text;
    else if (!this.#isRefused) this.#onTrouble("The browser would not save this work. Share it to keep it in a link.");
    this.#isRefused = !isKept;
  }
}

const Steps = v.array(v.object({ label: v.string(), parts: v.partial(State) }));

export function savedTimeline(): Timeline<State> | undefined {
  return tabShelf.readAs("history", v.object({ state: State, undo: Steps, redo: Steps }));
}

export function saveTimeline({ state, undo, redo }: Timeline<State>): void {
  if (tabShelf.write("history", JSON.stringify({ state, undo: nearest(undo), redo: nearest(redo) }))) return;
  // An older history must not be taken for this one.
  tabShelf.write("history", "");
}

function nearest(steps: Step<State>[]): Step<State>[] {
  let room = MAX_HISTORY_CHARACTERS;
  return steps.slice(steps.findLastIndex((step) => (room -= JSON.stringify(step).length) < 0) + 1);
}
