// The policy panel: the org's, the user's and the project's files.

import { type Scope, SCOPES } from "../machine/model.ts";
import type { Place } from "../policy/places.ts";
import { withRuleIds } from "../policy/schema.ts";
import { tabShelf } from "../work/storage.ts";
import { choice } from "./controls.ts";
import { h } from "./dom.ts";
import type { Page } from "./page.ts";
import { policyFile } from "./policy-file.ts";
import { keyReference } from "./policy-help.ts";

const ABOUT: Record<Scope, string> = {
  org: "For everyone on the machine. Its rules come first.",
  user: "Your own, for every project.",
  project: "Committed with the code. It can only tighten.",
};

export interface PolicyView {
  element: HTMLElement;
  refresh(): void;
  goTo(place: Place): void;
}

export function policyView(page: Page): PolicyView {
  const scoped = <Value>(make: (scope: Scope) => Value): Record<Scope, Value> => ({
    org: make("org"),
    user: make("user"),
    project: make("project"),
  });
  const schema = withRuleIds(page.engine.rules());
  const files = scoped((scope) => policyFile(page, scope, schema));
  const flags = scoped(() => h("span", { class: "flag", role: "img", "aria-label": "has a problem" }));
  const about = h("p", { class: "quiet" });
  const scopes = choice("Policy file", SCOPES, select, (scope) => [scope, flags[scope]]);

  function select(chosen: Scope): void {
    scopes.show(chosen);
    tabShelf.write("scope", chosen);
    about.textContent = ABOUT[chosen];
    for (const scope of SCOPES) files[scope].element.hidden = scope !== chosen;
  }
  select(SCOPES.find((scope) => scope === tabShelf.read("scope")) ?? "project");

  return {
    element: h(
      "div",
      { class: "policy" },
      h("div", { class: "line" }, scopes.element, about),
      SCOPES.map((scope) => files[scope].element),
      keyReference(),
    ),
    refresh() {
      const report = page.engine.policy();
      const examples = page.engine.examples();
      for (const scope of SCOPES) flags[scope].hidden = !files[scope].show(report, examples);
    },
    goTo({ scope, line, column }) {
      select(scope);
      files[scope].goTo(line, column);
    },
  };
}
