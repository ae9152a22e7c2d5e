// The verdict, its reason, the safer way and the deciding rule.

import type { Decision, Ignored } from "bashguard-wasm/browser";

import { droppedByLock } from "../policy/lock.ts";
import { asScope, decidingPlace, firstMistake } from "../policy/places.ts";
import { linkButton } from "./controls.ts";
import { approvalRemark, copiesRemark } from "./copies.ts";
import { type Child, fill, h, prose } from "./dom.ts";
import { icon } from "./icons.ts";
import type { Judged, Page } from "./page.ts";

export const HEADLINES: Record<Decision, string> = { allow: "Allowed", ask: "Ask first", deny: "Denied" };
const OUTCOMES: Record<Decision, string> = { allow: "be allowed", ask: "only ask first", deny: "be denied" };

export function verdictView(page: Page): { element: HTMLElement; show(judged: Judged): void } {
  const element = h("div", { role: "status", "aria-label": "Verdict" });
  const builtIn = new Set(page.engine.rules().map(({ id }) => id));

  const decider = (label: string, name: string, click?: () => void): Child =>
    h("p", { class: "decider" }, h("span", {}, label), h(click ? "button" : "code", { class: "rule", click }, name));

  /** Its `data-place` tells it from a like verdict whose buttons lead elsewhere. */
  function contents(judged: Judged): HTMLElement {
    const { decision, reason, hint, source } = judged.explanation.verdict;
    const headline = [h("span", { class: "seal" }, icon(decision)), h("h2", {}, HEADLINES[decision])];
    const mistake = source === "fallback" && firstMistake(page.engine);
    if (mistake) {
      const { scope, line, column, message } = mistake;
      return h(
        "div",
        { "data-place": String(column) },
        headline,
        decider("Mistake in", `${scope} policy`, () => page.showPolicy(mistake)),
        h("p", { class: "reason" }, `The ${scope} policy has a mistake, and every call is denied until it is fixed.`),
        h("p", { class: "hint" }, line > 0 && h("strong", {}, `Line ${line} `), prose(message)),
      );
    }
    const { rule, place } = ruleOf(judged);
    return h(
      "div",
      { "data-place": place },
      headline,
      rule,
      h("p", { class: "reason" }, prose(reason)),
      hint && h("p", { class: "hint" }, h("strong", {}, "Safer way "), prose(hint)),
      copiesRemark(judged.explanation),
      approvalRemark(judged.explanation),
      alsoStopped(judged),
      lockRemark(judged),
    );
  }

  function ruleOf({ command, shell, explanation: { verdict } }: Judged): { rule?: Child; place?: string } {
    const id = verdict.rule;
    if (!id) return {};
    if (verdict.source !== "policy") {
      return {
        rule: builtIn.has(id) ? decider("Built-in rule", id, () => page.showBuiltInRule(id)) : decider("Limit", id),
      };
    }
    const place = decidingPlace(page.engine, page.store.work.policies, { command, shell, verdict });
    const label = place?.isMode ? "Policy mode" : "Policy rule";
    return { rule: decider(label, id, place && (() => page.showPolicy(place))), place: JSON.stringify(place) };
  }

  /** A policy's rule comes first, and would hide that the command needs no policy to be stopped. */
  function alsoStopped({ command, shell, explanation: { verdict } }: Judged): Child {
    if (verdict.source !== "policy" || verdict.decision !== "deny") return undefined;
    const { rule, reason } = page.withoutPolicy.check(command, shell);
    if (!rule || !builtIn.has(rule)) return undefined;
    const link = linkButton(rule, () => page.showBuiltInRule(rule));
    return h("p", { class: "remark" }, "With no policy, the built-in rule ", link, " stops it too. ", prose(reason));
  }

  function lockRemark({ command, shell, explanation: { verdict } }: Judged): Child {
    const dropped = droppedByLock(page, command, shell, verdict);
    if (!dropped) return undefined;
    const part = ({ source, line, what }: Ignored, index: number): Child[] => {
      const scope = asScope(source) ?? "user";
      const link = linkButton(what.replace(/^rule\./, ""), () => page.showPolicy({ scope, line }));
      return [index > 0 && " and ", link, ` (${scope} policy, line ${line})`];
    };
    const otherwise = `. Without the lock, this would ${OUTCOMES[dropped.otherwise.decision]}.`;
    return h("p", { class: "remark" }, icon("lock"), " The org's lock drops ", dropped.parts.flatMap(part), otherwise);
  }

  return {
    element,
    show(judged) {
      const blank = judged.command.trim() === "";
      const next = blank ? h("p", {}, "The verdict appears here as you type.") : contents(judged);
      element.className = `verdict ${blank ? "blank" : judged.explanation.verdict.decision}`;
      // A screen reader speaks each change, so the same verdict is not drawn twice.
      if (!next.isEqualNode(element.firstChild)) fill(element, next);
    },
  };
}
