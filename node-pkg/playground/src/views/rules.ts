// The built-in rules, searchable, each with a command that it stops, one that it lets pass, and a way to relax it.

import type { BuiltInRule, PolicyReport, Verdict } from "bashguard-wasm/browser";

import { decisionTag, VERBATIM } from "./controls.ts";
import { fill, h, prose } from "./dom.ts";
import type { Page } from "./page.ts";
import { relaxControl } from "./relax.ts";

/** Whether the verdict on a rule's example, or on its near miss, is the one that it is there to show. */
export function bearsOut(rule: BuiltInRule, command: string, verdict: Verdict): boolean {
  if (command !== rule.example) return verdict.decision === "allow";
  return verdict.source === "denylist" && verdict.rule === rule.id;
}

export interface RulesView {
  element: HTMLElement;
  refresh(): void;
  goTo(id: string): void;
}

export function rulesView(page: Page): RulesView {
  const entries = page.engine.rules().map((rule) => ({ rule, ...ruleEntry(page, rule) }));
  const input = h("input", {
    ...VERBATIM,
    type: "search",
    "aria-label": "Search the rules",
    placeholder: `Search ${entries.length} built-in rules`,
    input: filter,
  });
  const found = h("div");

  function filter(): void {
    const words = input.value.toLowerCase().split(/\s+/);
    const matching = entries.filter(({ rule: { id, category, reason, example, near_miss } }) => {
      const text = [id, category, reason, example, near_miss].join(" ").toLowerCase();
      return words.every((word) => text.includes(word));
    });
    const sections = [...Map.groupBy(matching, ({ rule }) => rule.category)].map(([category, group]) =>
      h("section", {}, h("h2", {}, category), h("ul", {}, ...group.map(({ element }) => element))),
    );
    fill(found, sections.length > 0 ? sections : h("p", { class: "quiet more", role: "status" }, "No rule matches."));
  }

  filter();
  return {
    element: h("div", { class: "rules" }, input, found),
    refresh() {
      const report = page.engine.policy();
      for (const entry of entries) entry.refresh(report);
    },
    goTo(id) {
      input.value = id;
      filter();
      entries.find(({ rule }) => rule.id === id)?.element.focus();
    },
  };
}

function ruleEntry(page: Page, rule: BuiltInRule): { element: HTMLElement; refresh(report: PolicyReport): void } {
  const relax = rule.floor ? undefined : relaxControl(page, rule.id);
  const samples = [sample(page, rule, "stops", rule.example), sample(page, rule, "passes", rule.near_miss)];
  const floor = { class: "tag", title: "Only an allow rule that names it in `overrides` lifts it" };
  return {
    element: h(
      "li",
      { tabindex: "-1" },
      h("div", { class: "line" }, h("h3", {}, h("code", {}, rule.id)), relax?.element ?? h("span", floor, "floor")),
      h("p", {}, prose(rule.reason)),
      relax?.remark,
      samples.map(({ element }) => element),
    ),
    refresh(report) {
      relax?.show(report);
      for (const { refresh } of samples) refresh(report.mistakes.length === 0);
    },
  };
}

function sample(
  page: Page,
  rule: BuiltInRule,
  label: string,
  command: string,
): { element: HTMLElement; refresh(isPolicySound: boolean): void } {
  const here = h("span", { class: "here" });
  const click = (): void => page.tryCommand(command, "bash", rule);
  return {
    element: h("button", { class: `sample ${label}`, click }, h("span", {}, label), h("code", {}, command), here),
    refresh(isPolicySound) {
      const verdict = page.engine.check(command, "bash");
      here.hidden = !isPolicySound || bearsOut(rule, command, verdict);
      fill(here, !here.hidden && ["Here ", decisionTag(verdict.decision), verdict.rule && ` by ${verdict.rule}`]);
    },
  };
}
