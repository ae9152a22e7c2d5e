// One message at a time, at the foot of the page.

import { fill, h } from "./dom.ts";
import { icon } from "./icons.ts";

const BRIEF_MS = 5000;

export const notices = h("div", { class: "notices", role: "status", "aria-label": "Notices" });

/** It stays until it is dismissed or replaced. */
export function notify(text: string, action?: { label: string; run(): void }): HTMLElement {
  const act = (): void => {
    notice.remove();
    action?.run();
  };
  const notice = h(
    "div",
    { class: "notice" },
    h("p", {}, text),
    action && h("button", { class: "action", click: act }, action.label),
    h("button", { "aria-label": "Dismiss", click: () => notice.remove() }, icon("deny")),
  );
  fill(notices, notice);
  return notice;
}

export function notifyBriefly(text: string): void {
  const notice = notify(text);
  setTimeout(() => notice.remove(), BRIEF_MS);
}
