// One message at a time. None holds an action, since the work may have moved on by the time that it is taken.

import type { Store } from "../work/store.ts";
import { fill, h, prose } from "./dom.ts";
import { icon } from "./icons.ts";

const BRIEF_MS = 5000;

export const notices = h("div", { class: "notices", role: "status", "aria-label": "Notices" });

/** It stays until it is dismissed or replaced. */
export function notify(text: string): void {
  const dismiss = (): void => {
    document.querySelector("main")?.focus({ preventScroll: true });
    fill(notices);
  };
  const button = h("button", { "aria-label": "Dismiss", click: dismiss }, icon("deny"));
  fill(notices, h("div", { class: "notice" }, h("p", {}, prose(text)), button));
}

/** It lets clicks through, and goes by itself. */
export function notifyBriefly(text: string): void {
  const notice = h("div", { class: "notice brief" }, h("p", {}, prose(text)));
  fill(notices, notice);
  setTimeout(() => notice.remove(), BRIEF_MS);
}

/** A brief notice speaks of the last change, so it goes with the next. */
export function clearOnChange(store: Store): void {
  store.onChange(() => notices.querySelector(".brief")?.remove());
}
