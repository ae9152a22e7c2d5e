// One policy file: its editor, with the module's findings at their places, and its rules with their examples.

import { StreamLanguage } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import type { Range, Text } from "@codemirror/state";
import { Decoration, lineNumbers, placeholder } from "@codemirror/view";
import type { Example, Ignored, Mistake, PolicyReport, PolicyScope, RuleReport } from "bashguard-wasm/browser";

import { policyCompletion } from "../editor/completion.ts";
import { createEditor, showText } from "../editor/editor.ts";
import { marks, restOfLine, setMarks } from "../editor/marks.ts";
import { POLICY_PATHS, type Scope } from "../machine/model.ts";
import { withTilde } from "../machine/paths.ts";
import type { Shape } from "../policy/schema.ts";
import { decisionTag } from "./controls.ts";
import { type Child, fill, h, prose } from "./dom.ts";
import { icon } from "./icons.ts";
import { notifyBriefly } from "./notice.ts";
import type { Page } from "./page.ts";
import { cursorHelp } from "./policy-help.ts";
import { changeSetting } from "./setting.ts";

export interface PolicyFile {
  element: HTMLElement;
  /** Says whether the file has a mistake or a failing example. */
  show(report: PolicyReport, examples: Example[]): boolean;
  goTo(line: number, column?: number): void;
}

export function policyFile(page: Page, scope: Scope, schema: Shape): PolicyFile {
  const { store } = page;
  const path = POLICY_PATHS[scope];
  const help = cursorHelp(schema);
  const extensions = [
    lineNumbers(),
    StreamLanguage.define(toml),
    marks,
    policyCompletion(schema),
    help.extension,
    placeholder("No file. Start with: version = 1"),
  ];
  const editor = createEditor(store, {
    name: `The ${scope} policy`,
    change: (text, { policies }) => ({ policies: { ...policies, [scope]: text } }),
    extensions,
  });
  const lock = h("input", { type: "checkbox", role: "switch", change: switchLock });
  const findings = h("ul", { class: "findings" });
  store.watch(["policies"], ({ policies }) => showText(editor, policies[scope]));

  function goTo(line: number, column?: number): void {
    editor.dispatch({ selection: { anchor: restOfLine(editor.state.doc, line, column).from }, scrollIntoView: true });
    editor.focus();
  }

  function switchLock(): void {
    const setting = { scope, table: "policy", key: "immutable", value: lock.checked ? "true" : undefined };
    if (!changeSetting(page, "the switch of the lock", setting)) lock.checked = !lock.checked;
  }

  /** Installed as it is, a file with a mistake would deny every call. */
  function download(): void {
    if (store.work.policies[scope].trim() === "") return notifyBriefly("This policy is empty, so there is no file.");
    const mistake = page.engine.policy().mistakes.find(({ file }) => file === path);
    if (mistake) {
      goTo(mistake.line, mistake.column);
      return notifyBriefly("Fix this mistake first. As it is, the file would deny every call.");
    }
    const href = `data:application/toml,${encodeURIComponent(store.work.policies[scope].toWellFormed())}`;
    h("a", { href, download: "policy.toml" }).click();
  }

  const heading = (line: number, column: number | undefined, ...label: Child[]): HTMLElement =>
    h(
      "button",
      { class: "heading", click: () => goTo(line, column) },
      label,
      line > 0 && h("span", { class: "place" }, `line ${line}`),
    );

  const mistakeItem = ({ line, column, message }: Mistake): HTMLElement =>
    h(
      "li",
      { class: "mistake" },
      heading(line, column, h("span", { class: "tag deny" }, "error")),
      h("p", {}, prose(message)),
    );

  const ignoredItem = ({ line, what, why }: Ignored): HTMLElement =>
    h(
      "li",
      { class: "ignored" },
      heading(line, 1, h("span", { class: "tag" }, "ignored"), h("code", {}, what.replace(/^rule\./, ""))),
      h("p", {}, "It has no effect: ", prose(why), "."),
    );

  const ruleItem = ({ line, action, id }: RuleReport, examples: Example[]): HTMLElement =>
    h(
      "li",
      {},
      heading(line, 1, decisionTag(action), h("code", {}, id)),
      examples.filter((example) => example.line === line).map(exampleRow),
    );

  const exampleRow = (example: Example): HTMLElement =>
    h(
      "button",
      {
        class: `example ${example.passed ? "passing" : "failing"}`,
        click: () => page.tryCommand(example.command, "bash"),
      },
      icon(example.passed ? "allow" : "deny"),
      h("code", {}, example.command),
      h("span", {}, outcome(example)),
    );

  const bar = h(
    "div",
    { class: "bar" },
    h("span", { class: "prompt" }, withTilde(path)),
    h("button", { class: "button plain", click: download }, icon("download"), "Download"),
  );
  const locking = h(
    "div",
    { class: "line locking" },
    h("label", { class: "field" }, lock, "Lock"),
    h("span", { class: "quiet" }, "Other files can then only tighten."),
  );
  const card = h("div", { class: "card" }, bar, editor.dom, help.element);
  return {
    element: h("div", { class: "policy-file" }, scope === "org" && locking, card, findings),
    goTo,
    show(report, allExamples) {
      const own = ({ source }: { source: PolicyScope }): boolean => source === scope;
      const mistakes = report.mistakes.filter(({ file }) => file === path);
      lock.checked = report.flags.immutable;
      const ignored = report.ignored.filter(own);
      const examples = allExamples.filter(own);
      const failing = examples.filter(({ passed }) => !passed);
      const rules = report.rules.filter((rule) => own(rule) && !rule.ignored);
      fill(
        findings,
        mistakes.map(mistakeItem),
        rules.map((rule) => ruleItem(rule, examples)),
        ignored.map(ignoredItem),
      );

      const { doc } = editor.state;
      const at = (severity: Diagnostic["severity"], message: string, line: number, column?: number): Diagnostic => ({
        ...restOfLine(doc, line, column),
        severity,
        message,
      });
      const diagnostics = [
        ...mistakes.map(({ line, column, message }) => at("error", message, line, column)),
        ...failing.map((example) => at("warning", `${example.command} ${outcome(example)}`, example.line)),
        ...ignored.map(({ line, why }) => at("hint", `Ignored: ${why}`, line)),
      ];
      const dimmed = Decoration.set(
        ignored.flatMap(({ line, what }) => dim(doc, line, what.startsWith("rule."))),
        true,
      );
      editor.dispatch(setDiagnostics(editor.state, diagnostics), { effects: setMarks.of(dimmed) });
      return mistakes.length + failing.length > 0;
    },
  };
}

function outcome({ should_match, passed }: Example): string {
  if (passed) return should_match ? "matches" : "does not match";
  return should_match ? "should match, and does not" : "should not match, and does";
}

const IGNORED_LINE = Decoration.line({ class: "ignored-line" });

/** A setting takes one line. A rule runs on to the next blank line or table. */
function dim(doc: Text, first: number, isRule: boolean): Range<Decoration>[] {
  const lines = [IGNORED_LINE.range(restOfLine(doc, first).from)];
  for (let line = first + 1; isRule && line <= doc.lines && /^\s*[^\s[]/.test(doc.line(line).text); line++) {
    lines.push(IGNORED_LINE.range(doc.line(line).from));
  }
  return lines;
}
