// Puts the views together, and keeps them in step with the work.

import type { Engine } from "./engine.ts";
import { install } from "./machine/install.ts";
import { commandView } from "./views/command.ts";
import { compareView } from "./views/compare.ts";
import { h } from "./views/dom.ts";
import { galleryView } from "./views/gallery.ts";
import { glanceView } from "./views/glance.ts";
import { machineView } from "./views/machine.ts";
import { noteView } from "./views/note.ts";
import type { Page } from "./views/page.ts";
import { policyView } from "./views/policy.ts";
import { rulesView } from "./views/rules.ts";
import { stepsView } from "./views/steps.ts";
import { tabs } from "./views/tabs.ts";
import { verdictView } from "./views/verdict.ts";
import type { Store } from "./work/store.ts";

export function workbench(
  store: Store,
  engine: Engine,
  withoutPolicy: Engine,
): { left: HTMLElement[]; right: HTMLElement } {
  const page: Page = {
    store,
    engine,
    withoutPolicy,
    tryCommand(command, shell = store.work.shell) {
      store.set({ command, shell });
      card.scrollIntoView({ block: "nearest" });
    },
    showBuiltInRule(id) {
      panels.select("Rules");
      rules.search(id);
    },
    showPolicy(scope, line, column) {
      panels.select("Policy");
      policy.goTo(scope, line, column);
    },
  };
  store.watch(["machine", "policies"], ({ machine, policies }) => (engine.disk = install(machine, policies)));
  store.watch(["machine"], ({ machine }) => (withoutPolicy.disk = install(machine)));

  const [command, verdict, steps, machine] = [commandView(page), verdictView(page), stepsView(), machineView(page)];
  const [policy, compare, gallery, rules] = [policyView(page), compareView(page), galleryView(page), rulesView(page)];
  const card = h("section", { class: "card", "aria-label": "Command and verdict" }, command.element, verdict.element);
  const glance = glanceView(card);
  const panels = tabs(
    {
      Machine: machine.element,
      Policy: policy.element,
      Compare: compare.element,
      Examples: gallery.element,
      Rules: rules.element,
    },
    refreshPanel,
  );

  /** A panel that is out of sight waits until it is shown. */
  function refreshPanel(): void {
    if (panels.current === "Policy") policy.refresh();
    if (panels.current === "Compare") compare.refresh();
    if (panels.current === "Examples") gallery.refresh();
  }

  function judge(): void {
    const { command: text, shell } = store.work;
    const judged = { command: text, explanation: engine.explain(text, shell), analysis: engine.analyze(text, shell) };
    for (const view of [command, verdict, glance, steps, machine]) view.show(judged);
  }

  store.watch(["command", "shell", "machine", "policies"], behindTyping(judge));
  store.watch(["list", "shell", "machine", "policies"], behindTyping(refreshPanel));
  return { left: [card, glance.element, noteView(page), steps.element], right: panels.element };
}

/** Runs a task once after any number of calls, when the browser has dealt with pending input. */
function behindTyping(task: () => void): () => void {
  let timer: number | undefined;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(task);
  };
}
