// The machine's panel: its git state, its files, and the editor for one of them.

import { type File, hasEdits, isWithin, type Machine, problemWith, PROJECT, withEdits } from "../machine/model.ts";
import { markedTree } from "../machine/tree.ts";
import { showValue, VERBATIM } from "./controls.ts";
import { h } from "./dom.ts";
import { fileEditor } from "./file-editor.ts";
import { fileTree } from "./file-tree.ts";
import { icon } from "./icons.ts";
import type { Judged, Page } from "./page.ts";

export function machineView(page: Page): { element: HTMLElement; show(judged: Judged): void } {
  const { store, engine } = page;
  const problem = h("p", { class: "problem", role: "alert" });
  const branch = h("input", { ...VERBATIM, input: () => change({ ...store.work.machine, branch: branch.value }) });
  const edits = h("input", {
    type: "checkbox",
    role: "switch",
    change: () => change(withEdits(store.work.machine, edits.checked)),
  });
  const add = h("button", { class: "button", click: addFile }, icon("plus"), "Add file");
  const tree = fileTree((file) => editor.open(file));
  const editor = fileEditor(page, (file) => {
    // A file that is gone, or in a closed directory, cannot take the focus.
    add.focus({ preventScroll: true });
    tree.focus(file);
  });

  /** Says whether the machine could be so. */
  function change(machine: Machine): boolean {
    problem.textContent = problemWith(machine) ?? "";
    if (!problem.textContent) store.set({ machine });
    return !problem.textContent;
  }

  function addFile(): void {
    const { machine } = store.work;
    let path = `${PROJECT}/new-file`;
    for (let number = 2; machine.files.some((file) => isWithin(file.path, path)); number++)
      path = `${PROJECT}/new-file-${number}`;
    const file: File = { path, content: "", symlink: false, git: "untracked" };
    if (change({ ...machine, files: [...machine.files, file] })) editor.open(file);
  }

  store.watch(["machine"], ({ machine }) => {
    showValue(branch, machine.branch);
    edits.checked = hasEdits(machine);
    problem.textContent = "";
  });

  const settings = h(
    "div",
    { class: "line settings" },
    h("label", { class: "field" }, "Branch", branch),
    h("label", { class: "field" }, edits, "Uncommitted edits"),
    add,
  );
  return {
    element: h("div", { class: "machine" }, settings, problem, tree.element, editor.element),
    show: ({ analysis }) => tree.show(markedTree(engine.disk, analysis?.commands ?? []), store.work.machine.files),
  };
}
