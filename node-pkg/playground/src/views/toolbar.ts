// Undoing, resetting, the theme, and sharing.

import { SAMPLE } from "../content/sample.ts";
import { toFragment } from "../work/link.ts";
import { browserShelf } from "../work/storage.ts";
import type { Store } from "../work/store.ts";
import { h } from "./dom.ts";
import { icon } from "./icons.ts";
import { notify, notifyBriefly } from "./notice.ts";
import { undoButtons } from "./undo.ts";

const { dataset } = document.documentElement;

export function restoreTheme(): void {
  const theme = browserShelf.read("theme");
  if (theme) dataset.theme = theme;
}

function switchTheme(): void {
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  browserShelf.write("theme", dataset.theme);
}

function reset(store: Store): void {
  if (store.change("the reset", SAMPLE)) notifyBriefly("Everything is back to the sample. Undo brings your work back.");
}

async function share(store: Store): Promise<void> {
  const fragment = await toFragment(store.work);
  if (!fragment)
    return void notify("This is too large for a link, which holds at most 1 MiB. Shorten the list or the files.");
  history.replaceState(null, "", fragment);
  const holds = "It holds the command, machine, policies and list. Nothing was uploaded.";
  try {
    await navigator.clipboard.writeText(location.href);
    notifyBriefly(`Link copied. ${holds}`);
  } catch {
    notify(`Copy the link from the address bar. ${holds}`);
  }
}

export function toolbar(store: Store): HTMLElement {
  return h(
    "div",
    { class: "toolbar" },
    undoButtons(store),
    h("button", { class: "button plain", click: () => reset(store) }, "Reset"),
    h(
      "button",
      { class: "button plain square", "aria-label": "Switch theme", title: "Switch theme", click: switchTheme },
      icon("theme"),
    ),
    h("button", { class: "button primary", click: () => void share(store) }, icon("link"), "Share"),
  );
}
