// The banner over work that is not the reader's own.

import type { Store } from "../work/store.ts";
import { type Child, fill, h } from "./dom.ts";
import { notifyBriefly } from "./notice.ts";

export function visitView(store: Store, afterwards: HTMLElement): HTMLElement {
  const element = h("section", { class: "visit", "aria-label": "Whose work this is" });
  const button = (text: string, click: () => void, kind = ""): HTMLElement =>
    h("button", { class: `button ${kind}`, click }, text);

  function keep(): void {
    store.keepVisit();
    notifyBriefly("This is now your work. Undo brings back what you had.");
  }

  function contents(what: string, visiting: boolean): Child[] {
    const [title, detail] = visiting
      ? [`You are looking at ${what}.`, " Your own work is untouched, and edits here last only in this tab."]
      : ["This is your own work.", ` You also have ${what} open in this tab.`];
    const actions = visiting
      ? [button("Back to my work", () => store.showVisit(false)), button("Replace my work", keep, "plain")]
      : [button("Return to it", () => store.showVisit(true)), button("Close it", () => store.closeVisit(), "plain")];
    return [h("p", {}, h("strong", {}, title), detail), h("div", { class: "actions" }, actions)];
  }

  let shown: string | undefined;
  function draw(): void {
    const { visit, visiting } = store.state;
    const what = visit && (visit.fragment ? "a shared link" : "a rule's example");
    if (shown === `${what} ${visiting}`) return;
    shown = `${what} ${visiting}`;
    if (!what && element.contains(document.activeElement)) afterwards.focus({ preventScroll: true });
    element.hidden = !what;
    element.classList.toggle("visiting", visiting);
    fill(element, what && contents(what, visiting));
  }
  store.onChange(draw);
  draw();
  return element;
}
