// A pasted list of commands, judged with and without the policy.

import { placeholder } from "@codemirror/view";
import type { Verdict } from "bashguard-wasm/browser";

import { commandsIn } from "../compare/list.ts";
import { createEditor, showText } from "../editor/editor.ts";
import { firstMistake } from "../policy/places.ts";
import type { Shell } from "../work/work.ts";
import { decisionTag, linkButton, shellChoice } from "./controls.ts";
import { type Child, count, fill, firstRows, h, prose } from "./dom.ts";
import { icon } from "./icons.ts";
import type { Page } from "./page.ts";

const MAX_COMMANDS = 10_000;
const MAX_ROWS = 500;
/** How long judging may keep the page from answering. */
const SLICE_MS = 12;

type Row = { command: string; shell: Shell; before: Verdict; after: Verdict };

const differs = ({ before, after }: Row): boolean => before.decision !== after.decision;

export function compareView(page: Page): { element: HTMLElement; refresh(): void } {
  const { store, engine, withoutPolicy } = page;
  const extensions = placeholder("One command a line");
  const editor = createEditor(store, { name: "List of commands", change: (list) => ({ list }), extensions });
  const shells = shellChoice("The list's shell", (listShell) => store.change("the change of shell", { listShell }));
  const summary = h("p", { class: "summary", role: "status" });
  const results = h("ol", { class: "results", "aria-label": "Verdicts without and with the policy" });
  let latest = 0;
  store.watch(["list"], ({ list }) => showText(editor, list));
  store.watch(["listShell"], ({ listShell }) => shells.show(listShell));

  async function judgeAll(): Promise<void> {
    const run = ++latest;
    const { list, listShell: shell } = store.work;
    const mistake = firstMistake(engine);
    if (mistake) {
      const link = linkButton(`the mistake in the ${mistake.scope} policy`, () => page.showPolicy(mistake));
      return report(["Nothing can be compared until you fix ", link, ". Until then, every call is denied."], []);
    }
    const commands = commandsIn(list, shell);
    if (commands.length > MAX_COMMANDS)
      return report([`The list can hold at most ${count(MAX_COMMANDS, "command")}.`], []);

    const rows: Row[] = [];
    let pause = performance.now() + SLICE_MS;
    for (const command of commands) {
      rows.push({ command, shell, before: withoutPolicy.check(command, shell), after: engine.check(command, shell) });
      if (performance.now() < pause) continue;
      results.ariaBusy = "true";
      await new Promise((resolve) => setTimeout(resolve));
      if (run !== latest) return;
      pause = performance.now() + SLICE_MS;
    }
    const changed = rows.filter(differs);
    const outcome = `The policy changes ${changed.length.toLocaleString("en")} of ${count(rows.length, "verdict")}.`;
    report([rows.length > 0 && outcome], [...changed, ...rows.filter((row) => !differs(row))]);
  }

  function report(text: Child[], rows: Row[]): void {
    fill(summary, text);
    results.ariaBusy = "false";
    fill(results, firstRows(rows, MAX_ROWS, item));
  }

  /** A line that is no command at all passes too, so a pass says when it rests on not knowing. */
  function caveat({ command, shell }: Row): Child {
    const { unrecognised: [program] = [], unknown } = engine.analyze(command, shell) ?? {};
    const text = program ? `bashguard does not know \`${program}\`.` : unknown && "Part of this cannot be seen.";
    return text && h("span", { class: "caveat" }, prose(text));
  }

  function item(row: Row): HTMLElement {
    const { command, shell, before, after } = row;
    const was = differs(row) && [
      h("span", { class: "was" }, before.decision),
      icon("arrow"),
      h("span", { class: "unseen" }, "becomes"),
    ];
    const button = h(
      "button",
      { class: "entry", click: () => page.tryCommand(command, shell) },
      h("code", {}, command),
      h("span", { class: "outcome" }, was, decisionTag(after.decision)),
      after.decision === "allow" ? caveat(row) : h("span", { class: "detail" }, prose(after.reason)),
    );
    return h("li", { class: differs(row) && "changed" }, button);
  }

  const about = "Paste commands, or your shell's history, to see which verdicts your policy changes.";
  const bar = h("div", { class: "bar" }, h("span", { class: "prompt" }, "Read as"), shells.element);
  const card = h("div", { class: "card" }, bar, editor.dom);
  return {
    element: h("div", { class: "compare" }, h("p", { class: "quiet about" }, about), card, summary, results),
    refresh: () => void judgeAll(),
  };
}
