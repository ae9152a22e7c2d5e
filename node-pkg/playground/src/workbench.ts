// Puts the views together, and keeps them in step with the work.

import { type Engines, followWork } from "./engines.ts";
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

export function workbench(store: Store, engines: Engines): { left: HTMLElement[]; right: HTMLElement } {
  const page: Page = {
    ...engines,
    store,
    tryCommand(command, shell, rule) {
      note.follow(rule);
      if (!store.change("trying a command", { command, shell })) judge();
      card.scrollIntoView({ block: "nearest" });
    },
    showBuiltInRule(id) {
      panels.select("Rules");
      rules.goTo(id);
    },
    showPolicy(place) {
      panels.select("Policy");
      policy.goTo(place);
    },
  };
  followWork(engines, store);

  const [command, verdict, steps, machine] = [commandView(page), verdictView(page), stepsView(), machineView(page)];
  const [policy, compare, gallery, rules] = [policyView(page), compareView(page), galleryView(page), rulesView(page)];
  const card = h("section", { class: "card", "aria-label": "Command and verdict" }, command.element, verdict.element);
  const [glance, note] = [glanceView(card), noteView(page)];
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
    if (panels.current === "Machine") return;
    ({ Policy: policy, Compare: compare, Examples: gallery, Rules: rules })[panels.current].refresh();
  }

  function judge(): void {
    const { engine } = engines;
    const { command: text, shell } = store.work;
    const [explanation, analysis] = [engine.explain(text, shell), engine.analyze(text, shell)];
    const judged = { command: text, shell, explanation, analysis };
    for (const view of [command, verdict, glance, note, steps, machine]) view.show(judged);
  }

  store.watch(["command", "shell", "machine", "policies"], behindTyping(judge));
  store.watch(["list", "listShell", "machine", "policies"], behindTyping(refreshPanel));
  return { left: [card, glance.element, note.element, steps.element], right: panels.element };
}

/** Runs a task once after any number of calls, when the browser has dealt with pending input. */
function behindTyping(task: () => void): () => void {
  let timer: number | undefined;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(task);
  };
}
