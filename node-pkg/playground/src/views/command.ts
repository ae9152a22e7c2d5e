// The command's editor, with its shell and the word that caused the verdict.

import { StreamLanguage } from "@codemirror/language";
import { powerShell } from "@codemirror/legacy-modes/mode/powershell";
import { shell as bourne } from "@codemirror/legacy-modes/mode/shell";
import { Compartment } from "@codemirror/state";
import { Decoration, placeholder } from "@codemirror/view";

import { createEditor, showText } from "../editor/editor.ts";
import { fromByteOffset, marks, setMarks } from "../editor/marks.ts";
import { shellChoice } from "./controls.ts";
import { h } from "./dom.ts";
import type { Judged, Page } from "./page.ts";

const BOURNE = StreamLanguage.define(bourne);
const LANGUAGES = { bash: BOURNE, sh: BOURNE, zsh: BOURNE, powershell: StreamLanguage.define(powerShell), cmd: [] };

export function commandView({ store }: Page): { element: HTMLElement; show(judged: Judged): void } {
  const language = new Compartment();
  const extensions = [language.of([]), marks, placeholder("Type a command")];
  const editor = createEditor(store, { name: "Command", change: (command) => ({ command }), extensions });
  const shells = shellChoice("Shell", (shell) => store.change("the change of shell", { shell }));
  const branch = h("span", { class: "branch" });

  store.watch(["command"], ({ command }) => showText(editor, command));
  store.watch(["machine"], ({ machine }) => (branch.textContent = machine.branch));
  store.watch(["shell"], ({ shell }) => {
    shells.show(shell);
    editor.dispatch({ effects: language.reconfigure(LANGUAGES[shell]) });
  });

  const prompt = h("span", { class: "prompt" }, "~/app", h("span", { class: "quiet" }, " on "), branch);
  return {
    element: h("div", { class: "command" }, h("div", { class: "bar" }, prompt, shells.element), editor.dom),
    show({ command, explanation: { cause, verdict } }) {
      const [from, to] = (cause ?? [0, 0]).map((offset) => fromByteOffset(command, offset));
      const underline = Decoration.mark({ class: `cause ${verdict.decision}` });
      editor.dispatch({
        effects: setMarks.of(from < to ? Decoration.set(underline.range(from, to)) : Decoration.none),
      });
    },
  };
}
