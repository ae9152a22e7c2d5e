// Places that the module names, marked in an editor.

import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

export const setMarks = StateEffect.define<DecorationSet>();

export const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (current, { effects, changes }) =>
    effects.find((effect) => effect.is(setMarks))?.value ?? current.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** The module counts bytes of UTF-8, and an editor counts units of UTF-16. */
export function fromByteOffset(text: string, offset: number): number {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(new TextEncoder().encode(text).subarray(0, offset))
    .length;
}

/** From a line and a column in characters, both from 1, to the end of that line. */
export function restOfLine(doc: Text, line: number, column = 1): { from: number; to: number } {
  const { from, to, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  const before = [...text].slice(0, Math.max(column, 1) - 1).join("");
  return { from: from + before.length, to };
}
