// Undo and redo for the whole page, by button and by key.

import type { Direction } from "../work/history.ts";
import type { Store } from "../work/store.ts";
import { h } from "./dom.ts";
import { icon } from "./icons.ts";
import { notifyBriefly } from "./notice.ts";

const WORDS = { undo: { name: "Undo", done: "Undid" }, redo: { name: "Redo", done: "Redid" } };
const INPUT_TYPES: Record<string, Direction | undefined> = { historyUndo: "undo", historyRedo: "redo" };

export function undoButtons(store: Store): HTMLElement[] {
  function take(direction: Direction): void {
    const label = store.take(direction);
    const isInSight = document.activeElement?.getAttribute("data-step") === label;
    if (label && !isInSight) notifyBriefly(`${WORDS[direction].done} ${label}.`);
  }

  function intercept(event: Event, direction: Direction | undefined): void {
    // What is typed in a form is not yet part of the work, so the browser undoes that.
    if (!direction || (event.target as Element).matches("textarea, input:not([type]), [type=search]")) return;
    event.preventDefault();
    take(direction);
  }
  addEventListener("keydown", (event) => intercept(event, shortcut(event)));
  addEventListener("beforeinput", (event) => intercept(event, INPUT_TYPES[event.inputType]));

  return (["undo", "redo"] as const).map((direction) => {
    const { name } = WORDS[direction];
    const attributes = { class: "button plain square", "aria-label": name, click: () => take(direction) };
    const button = h("button", attributes, icon(direction));
    const draw = (): void => {
      const step = store.timeline[direction].at(-1);
      // A button that was really disabled would drop the focus.
      button.ariaDisabled = String(!step);
      button.title = step ? `${name} ${step.label}` : `Nothing to ${direction}`;
    };
    store.onChange(draw);
    draw();
    return button;
  });
}

function shortcut({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): Direction | undefined {
  if (!(ctrlKey || metaKey) || altKey) return undefined;
  // A layout with no Latin letters has its shortcuts where the American one does.
  const letter = (/^[ -~]$/.test(key) ? key : code.replace("Key", "")).toLowerCase();
  if (letter === "z") return shiftKey ? "redo" : "undo";
  return letter === "y" && ctrlKey ? "redo" : undefined;
}
