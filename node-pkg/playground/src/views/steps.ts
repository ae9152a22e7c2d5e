// What it would do: each command found, with its wrappers peeled and its values worked out.

import type { ExplainedCommand, Explanation } from "bashguard-wasm/browser";

import { withTilde } from "../machine/paths.ts";
import { fill, firstRows, h, prose } from "./dom.ts";
import type { Judged } from "./page.ts";

const MAX_ROWS = 100;
const MAX_INDENT = 4;

export function stepsView(): { element: HTMLElement; show(judged: Judged): void } {
  const values = h("ul", { class: "values", "aria-label": "Values" });
  const steps = h("ol", { class: "steps", "aria-label": "Commands found" });
  const element = h("section", { class: "working" }, h("header", {}, h("h2", {}, "What it would do"), values), steps);
  return {
    element,
    show({ explanation }) {
      element.hidden = explanation.commands.length + explanation.values.length === 0;
      fill(values, firstRows(explanation.values, MAX_ROWS, value));
      fill(steps, firstRows(explanation.commands, MAX_ROWS, step));
    },
  };
}

function value({ name, value }: Explanation["values"][number]): HTMLElement {
  return h("li", {}, h("span", { class: "syntax-variable" }, name), h("span", { class: "quiet" }, " = "), value);
}

function step({ text, wrappers, class: kind, unrecognised, depth, file, effects }: ExplainedCommand): HTMLElement {
  const row = h(
    "li",
    { class: depth > 0 && "nested" },
    h(
      "p",
      { class: "words" },
      h("code", {}, text || "the shell itself"),
      wrappers.length > 0 && h("span", { class: "aside" }, `through ${wrappers.join(", ")}`),
      file && h("span", { class: "aside" }, `in ${withTilde(file)}`),
      unrecognised && h("span", { class: "aside" }, "an unrecognised program"),
    ),
    h("span", { class: `tag ${kind}` }, kind),
    effects.length > 0 &&
      h(
        "ul",
        { class: "effects" },
        firstRows(effects, MAX_ROWS, (effect) => h("li", {}, prose(effect.text))),
      ),
  );
  row.style.setProperty("--depth", String(Math.min(depth, MAX_INDENT)));
  return row;
}
