// Small controls that several views use.

import type { Decision } from "bashguard-wasm/browser";

import { type Shell, SHELLS } from "../work/work.ts";
import { type Child, h } from "./dom.ts";

export interface Choice<Value> {
  element: HTMLElement;
  show(value: Value): void;
}

/** Radio buttons, drawn as one control. */
export function choice<Value extends string>(
  label: string,
  values: readonly Value[],
  onChoose: (value: Value) => void,
  caption: (value: Value) => Child | Child[] = (value) => value,
): Choice<Value> {
  const inputs = values.map((value) =>
    h("input", { type: "radio", name: label, value, change: () => onChoose(value) }),
  );
  const labels = values.map((value, index) => h("label", {}, inputs[index], caption(value)));
  return {
    element: h("div", { class: "choice", role: "radiogroup", "aria-label": label }, labels),
    show: (value) => void (inputs[values.indexOf(value)].checked = true),
  };
}

export const shellChoice = (label: string, onChoose: (shell: Shell) => void): Choice<Shell> =>
  choice(label, SHELLS, onChoose, (shell) => shell.replace("powershell", "PowerShell"));

/** A button that stands in a sentence. */
export const linkButton = (text: string, click: () => void): HTMLElement => h("button", { class: "link", click }, text);

export const decisionTag = (decision: Decision | "approve"): HTMLElement => h("span", { class: `tag ${decision}` }, decision);

/** The attributes of a field that holds code. */
export const VERBATIM = { spellcheck: "false", autocapitalize: "off", autocomplete: "off", autocorrect: "off" };
