// Help with a policy's keys: for the one at the cursor, and for all of them.

import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

import { outline } from "../policy/outline.ts";
import { headerOf, isTable, keysOf, SCHEMA, type Shape, shapeAt, valuesOf } from "../policy/schema.ts";
import { type Child, fill, h, prose } from "./dom.ts";

const MAX_VALUES = 6;
const HOW = "Start to type a key, or press Ctrl+Space, to see what can stand there.";

function description(shape: Shape): Child[] {
  const values = valuesOf(shape).map((value) => `\`${value}\``);
  const list = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(values);
  return prose(
    `${shape.description ?? ""}${values.length > 1 && values.length <= MAX_VALUES ? ` It is ${list}.` : ""}`,
  );
}

export function cursorHelp(schema: Shape): { element: HTMLElement; extension: Extension } {
  const element = h("p", { class: "key-help" }, HOW);
  const extension = EditorView.updateListener.of(({ state, view, docChanged, selectionSet, focusChanged }) => {
    if (!view.hasFocus || !(docChanged || selectionSet || focusChanged)) return;
    const { head } = state.selection.main;
    const path = outline(state.doc.toString()).find(({ from, end }) => from <= head && head <= end)?.path ?? [];
    const shape = path.length > 0 ? shapeAt(schema, path) : undefined;
    fill(element, shape?.description ? [h("strong", {}, h("code", {}, path.at(-1))), " ", ...description(shape)] : HOW);
  });
  return { element, extension };
}

export function keyReference(): HTMLElement {
  const entry = ([name, shape]: [string, Shape]): Child[] => [
    h("dt", {}, h("code", {}, name)),
    h("dd", {}, description(shape)),
  ];
  const section = ([name, shape]: [string, Shape]): Child[] => {
    const inner = typeof shape.additionalProperties === "object" ? shape.additionalProperties : shape;
    const keys = keysOf(inner);
    return [
      h("h3", {}, h("code", {}, isTable(shape) ? headerOf(name, shape) : name)),
      h("p", {}, description(shape), description({ enum: inner.enum })),
      keys.length > 0 && h("dl", {}, keys.flatMap(entry)),
    ];
  };
  return h("details", { class: "keys" }, h("summary", {}, "Every key of a policy"), keysOf(SCHEMA).flatMap(section));
}
