// A state, and the steps by which its changes are undone and redone.

import { same } from "../same.ts";

const MAX_STEPS = 500;
/** A longer pause in typing starts a new step. */
const PAUSE_MS = 1000;

export interface Step<State> {
  /** It completes "Undo …", as "the reset" does. */
  label: string;
  /** What taking the step puts back. It leaves the other parts alone. */
  parts: Partial<State>;
}

export interface Timeline<State> {
  state: State;
  /** In both, the last step is the next to be taken. */
  undo: Step<State>[];
  redo: Step<State>[];
}

export type Direction = "undo" | "redo";

export class History<State extends object> {
  readonly timeline: Timeline<State>;
  #lastChangeAt = -Infinity;

  constructor(timeline: Timeline<State>) {
    this.timeline = timeline;
  }

  /** Says whether anything changed. With `joins`, it becomes one step with a like change made just before it. */
  change(label: string, parts: Partial<State>, joins = false): boolean {
    const before = this.amend(parts);
    if (Object.keys(before).length === 0) return false;
    const { undo } = this.timeline;
    const last = undo.at(-1);
    if (joins && last?.label === label && performance.now() - this.#lastChangeAt < PAUSE_MS) {
      last.parts = { ...before, ...last.parts };
    } else if (undo.push({ label, parts: before }) > MAX_STEPS) {
      undo.shift();
    }
    this.timeline.redo = [];
    this.#lastChangeAt = performance.now();
    return true;
  }

  /** Changes the state without a step, and gives what the changed parts were. */
  amend(parts: Partial<State>): Partial<State> {
    const { state } = this.timeline;
    const [before, after]: Partial<State>[] = [{}, {}];
    for (const part of Object.keys(parts) as (keyof State)[]) {
      if (!same(state[part], parts[part])) [before[part], after[part]] = [state[part], parts[part]];
    }
    this.timeline.state = { ...state, ...after };
    return before;
  }

  /** Gives the label of the step that it took, if there was one. */
  take(direction: Direction): string | undefined {
    const step = this.timeline[direction].pop();
    if (!step) return undefined;
    this.timeline[direction === "undo" ? "redo" : "undo"].push({ ...step, parts: this.amend(step.parts) });
    this.#lastChangeAt = -Infinity;
    return step.label;
  }
}
