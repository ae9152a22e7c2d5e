// What the page's CodeMirror editors share. They keep no history of their own: their edits are steps in the page's.

import { defaultKeymap } from "@codemirror/commands";
import { syntaxHighlighting } from "@codemirror/language";
import type { Extension, Transaction } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";

import type { Store } from "../work/store.ts";
import type { Work } from "../work/work.ts";

const colours = tagHighlighter([
  { tag: tags.comment, class: "syntax-comment" },
  { tag: tags.string, class: "syntax-string" },
  { tag: [tags.keyword, tags.atom, tags.bool], class: "syntax-keyword" },
  { tag: [tags.definition(tags.variableName), tags.special(tags.variableName)], class: "syntax-variable" },
]);

interface Options {
  name: string;
  /** What the work becomes when the editor holds this text. */
  change(text: string, work: Work): Partial<Work>;
  extensions: Extension;
}

/** Tab is left alone, so that it moves on to the next control. */
export function createEditor(store: Store, { name, change, extensions }: Options): EditorView {
  const step = `the edit to the ${name.toLowerCase().replace(/^the /, "")}`;
  return new EditorView({
    extensions: [
      keymap.of(defaultKeymap),
      highlightSpecialChars(),
      syntaxHighlighting(colours),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": name, tabindex: "0", "data-step": step }),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (!docChanged || transactions.some((it) => it.isUserEvent("load"))) return;
        store.change(step, (work) => change(state.doc.toString(), work), transactions.every(isKeystroke));
      }),
      extensions,
    ],
  });
}

/** A paste, or typing over a selection, starts a step of its own, so that what it replaces can be had back. */
function isKeystroke(transaction: Transaction): boolean {
  const isTyped = ["input.type", "delete.backward", "delete.forward"].some((event) => transaction.isUserEvent(event));
  return isTyped && transaction.startState.selection.main.empty;
}

/** It replaces only what differs, so that the cursor of someone who undoes an edit goes to that edit. */
export function showText(editor: EditorView, text: string): void {
  const old = editor.state.doc.toString();
  if (old === text) return;
  const shorter = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === text[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  editor.dispatch({
    changes: { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) },
    ...(editor.hasFocus && { selection: { anchor: text.length - tail }, scrollIntoView: true }),
    userEvent: "load",
  });
}
