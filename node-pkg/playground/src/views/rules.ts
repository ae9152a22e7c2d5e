// The built-in rules, searchable, each with a command that it stops and one that it lets pass.

import type { BuiltInRule } from "../reports.ts";
import { VERBATIM } from "./controls.ts";
import { fill, h, prose } from "./dom.ts";
import type { Page } from "./page.ts";

export function rulesView(page: Page): { element: HTMLElement; search(words: string): void } {
  const rules = page.engine.rules();
  const input = h("input", {
    ...VERBATIM,
    type: "search",
    "aria-label": "Search the rules",
    placeholder: `Search ${rules.length} built-in rules`,
    input: filter,
  });
  const found = h("div");

  function filter(): void {
    const words = input.value.toLowerCase().split(/\s+/);
    const matching = rules.filter(({ id, category, reason, example, near_miss }) => {
      const text = [id, category, reason, example, near_miss].join(" ").toLowerCase();
      return words.every((word) => text.includes(word));
    });
    const sections = [...Map.groupBy(matching, (rule) => rule.category)].map(([category, group]) =>
      h("section", {}, h("h2", {}, category), h("ul", {}, group.map(item))),
    );
    fill(found, sections.length > 0 ? sections : h("p", { class: "quiet more", role: "status" }, "No rule matches."));
  }

  const sample = (label: string, command: string): HTMLElement =>
    h(
      "button",
      { class: `sample ${label}`, click: () => page.tryCommand(command, "bash") },
      h("span", {}, label),
      h("code", {}, command),
    );

  const item = ({ id, floor, reason, example, near_miss }: BuiltInRule): HTMLElement =>
    h(
      "li",
      {},
      h("h3", {}, h("code", {}, id), floor && h("span", { class: "tag", title: "No setting turns it off" }, "floor")),
      h("p", {}, prose(reason)),
      sample("stops", example),
      sample("passes", near_miss),
    );

  filter();
  return {
    element: h("div", { class: "rules" }, input, found),
    search(words) {
      input.value = words;
      filter();
    },
  };
}
