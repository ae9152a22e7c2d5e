// Tabs, after the WAI-ARIA pattern: one tab stop, and the arrow keys move within it.

import { tabShelf } from "../work/storage.ts";
import { h } from "./dom.ts";

export interface Tabs<Name> {
  element: HTMLElement;
  readonly current: Name;
  select(name: Name): void;
}

export function tabs<Name extends string>(contents: Record<Name, HTMLElement>, onSelect: () => void): Tabs<Name> {
  const names = Object.keys(contents) as Name[];
  const buttons = names.map((name) =>
    h("button", { role: "tab", id: `tab-${name}`, "aria-controls": `panel-${name}`, click: () => select(name) }, name),
  );
  const panels = names.map((name) =>
    h(
      "div",
      { role: "tabpanel", id: `panel-${name}`, "aria-labelledby": `tab-${name}`, tabindex: "-1" },
      contents[name],
    ),
  );
  const list = h("div", { role: "tablist", "aria-label": "Panels" }, buttons);
  let current = Math.max(names.indexOf(tabShelf.read("panel") as Name), 0);

  function draw(): void {
    buttons.forEach((button, index) => {
      button.ariaSelected = String(index === current);
      button.tabIndex = index === current ? 0 : -1;
      panels[index].hidden = index !== current;
    });
  }

  function select(name: Name): void {
    current = names.indexOf(name);
    tabShelf.write("panel", name);
    draw();
    buttons[current].focus();
    onSelect();
  }

  list.addEventListener("keydown", (event) => {
    const next = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    select(names[(next + names.length) % names.length]);
  });

  draw();
  return {
    element: h("section", { class: "panels", "aria-label": "Machine, policy and examples" }, list, panels),
    get current() {
      return names[current];
    },
    select,
  };
}
