// The verdict, its reason, the safer way and the deciding rule.

import type { Decision, Source, Verdict } from "bashguard-wasm/browser";

import { POLICY_PATHS, SCOPES } from "../machine/model.ts";
import { type Child, fill, h, prose } from "./dom.ts";
import { icon } from "./icons.ts";
import type { Judged, Page } from "./page.ts";

export const HEADLINES: Record<Decision, string> = { allow: "Allowed", ask: "Ask first", deny: "Denied" };
const DECIDERS: Partial<Record<Source, string>> = { denylist: "Built-in rule", policy: "Policy rule" };

export function verdictView(page: Page): { element: HTMLElement; show(judged: Judged): void } {
  const element = h("div", { role: "status", "aria-label": "Verdict" });
  let shown: string | undefined;

  function showRule(id: string, source: Source): void {
    if (source !== "policy" || page.engine.rules().some((rule) => rule.id === id)) return page.showBuiltInRule(id);
    const rule = page.engine.policy().rules.find((rule) => rule.id === id && !rule.ignored);
    if (rule) page.showPolicy(rule.source, rule.line);
  }

  /** The rule that decided, or the mistake in a policy that has everything denied. */
  function decider({ source, rule }: Verdict): Child {
    const link = (label: string, text: string, click: () => void): Child =>
      h("p", { class: "decider" }, h("span", {}, label), h("button", { class: "rule", click }, text));
    if (rule) return link(DECIDERS[source] ?? "Rule", rule, () => showRule(rule, source));
    const [mistake] = source === "fallback" ? page.engine.policy().mistakes : [];
    const scope = SCOPES.find((scope) => POLICY_PATHS[scope] === mistake?.file);
    return scope && link("Mistake in", `${scope} policy`, () => page.showPolicy(scope, mistake.line, mistake.column));
  }

  function contents(verdict: Verdict): Child[] {
    const { decision, reason, hint } = verdict;
    return [
      h("span", { class: "seal" }, icon(decision)),
      h("h2", {}, HEADLINES[decision]),
      decider(verdict),
      h("p", { class: "reason" }, prose(reason)),
      hint && h("p", { class: "hint" }, h("strong", {}, "Safer way "), prose(hint)),
    ];
  }

  return {
    element,
    show({ command, explanation: { verdict } }) {
      const blank = command.trim() === "";
      // A screen reader speaks each change, so the same verdict is not drawn twice. A fallback's mistake may have moved.
      const key = JSON.stringify([blank, verdict]);
      if (key === shown && verdict.source !== "fallback") return;
      shown = key;
      element.className = `verdict ${blank ? "blank" : verdict.decision}`;
      fill(element, blank ? h("p", {}, "The verdict appears here as you type.") : contents(verdict));
    },
  };
}
