// What the page's CodeMirror editors share.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { syntaxHighlighting } from "@codemirror/language";
import { type Extension, Transaction } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";

const colours = tagHighlighter([
  { tag: tags.comment, class: "syntax-comment" },
  { tag: tags.string, class: "syntax-string" },
  { tag: [tags.keyword, tags.atom, tags.bool], class: "syntax-keyword" },
  { tag: [tags.definition(tags.variableName), tags.special(tags.variableName)], class: "syntax-variable" },
]);

/** Tab is left alone, so that it moves on to the next control. */
export function createEditor(label: string, onEdit: (text: string) => void, extensions: Extension): EditorView {
  return new EditorView({
    extensions: [
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      highlightSpecialChars(),
      syntaxHighlighting(colours),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (docChanged && !transactions.some((change) => change.isUserEvent("load"))) onEdit(state.doc.toString());
      }),
      extensions,
    ],
  });
}

/** Undo brings the earlier text back, where there was any. */
export function showText(editor: EditorView, text: string): void {
  const { doc } = editor.state;
  if (doc.toString() === text) return;
  const annotations = [isolateHistory.of("full"), Transaction.addToHistory.of(doc.length > 0)];
  editor.dispatch({ changes: { from: 0, to: doc.length, insert: text }, userEvent: "load", annotations });
}
