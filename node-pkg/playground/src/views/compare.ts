// A pasted list of commands, judged with and without the policy.

import type { Verdict } from "bashguard-wasm/browser";

import { decisionTag, showValue, VERBATIM } from "./controls.ts";
import { count, fill, firstRows, h, prose } from "./dom.ts";
import { icon } from "./icons.ts";
import type { Page } from "./page.ts";

const MAX_COMMANDS = 10_000;
const MAX_ROWS = 500;
/** How long judging may keep the page from answering. */
const SLICE_MS = 12;

type Row = { command: string; before: Verdict; after: Verdict };

const differs = ({ before, after }: Row): boolean => before.decision !== after.decision;

export function compareView(page: Page): { element: HTMLElement; refresh(): void } {
  const { store, engine, withoutPolicy } = page;
  const input = h("textarea", {
    ...VERBATIM,
    id: "list",
    rows: "8",
    wrap: "off",
    input: () => store.set({ list: input.value }),
  });
  const summary = h("p", { class: "summary", role: "status" });
  const results = h("ol", { class: "results", "aria-label": "Verdicts without and with the policy" });
  let latest = 0;
  store.watch(["list"], ({ list }) => showValue(input, list));

  async function judgeAll(): Promise<void> {
    const run = ++latest;
    const { list, shell } = store.work;
    const commands = list
      .split("\n")
      .map((line) => line.trim())
      .filter((line) => line && !line.startsWith("#"));
    if (commands.length > MAX_COMMANDS)
      return report(`The list can hold at most ${count(MAX_COMMANDS, "command")}.`, []);

    const rows: Row[] = [];
    let pause = performance.now() + SLICE_MS;
    for (const command of commands) {
      rows.push({ command, before: withoutPolicy.check(command, shell), after: engine.check(command, shell) });
      if (performance.now() < pause) continue;
      results.ariaBusy = "true";
      await new Promise((resolve) => setTimeout(resolve));
      if (run !== latest) return;
      pause = performance.now() + SLICE_MS;
    }
    const changed = rows.filter(differs);
    const outcome = `The policy changes ${changed.length.toLocaleString("en")} of ${count(rows.length, "verdict")}.`;
    report(rows.length > 0 ? outcome : "", [...changed, ...rows.filter((row) => !differs(row))]);
  }

  function report(text: string, rows: Row[]): void {
    summary.textContent = text;
    results.ariaBusy = "false";
    fill(results, firstRows(rows, MAX_ROWS, item));
  }

  function item(row: Row): HTMLElement {
    const { command, before, after } = row;
    const was = differs(row) && [
      h("span", { class: "was" }, before.decision),
      icon("arrow"),
      h("span", { class: "unseen" }, "becomes"),
    ];
    const button = h(
      "button",
      { class: "entry", click: () => page.tryCommand(command) },
      h("code", {}, command),
      h("span", { class: "outcome" }, was, decisionTag(after.decision)),
      after.decision !== "allow" && h("span", { class: "detail" }, prose(after.reason)),
    );
    return h("li", { class: differs(row) && "changed" }, button);
  }

  const label = h(
    "label",
    { for: "list", class: "quiet" },
    "Paste commands, one a line, to see which verdicts your policy changes.",
  );
  return { element: h("div", { class: "compare" }, label, input, summary, results), refresh: () => void judgeAll() };
}
