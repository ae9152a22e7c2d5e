// The machine's panel: its git state and its files, or in their place the form for one file.

import { hasEdits, removedFiles, withEditsCommitted, withEditsUncommitted } from "../machine/edits.ts";
import { type Marks, marksOf } from "../machine/marks.ts";
import { HOME, problemWith } from "../machine/model.ts";
import { markedTree } from "../machine/tree.ts";
import { VERBATIM } from "./controls.ts";
import { h } from "./dom.ts";
import { fileEditor } from "./file-editor.ts";
import { fileTree } from "./file-tree.ts";
import { icon } from "./icons.ts";
import type { Judged, Page } from "./page.ts";

const MIN_BRANCH_WIDTH = 9;

export function machineView(page: Page): { element: HTMLElement; show(judged: Judged): void } {
  const { store, engine } = page;
  const problem = h("p", { class: "problem", role: "alert" });
  const branch = h("input", {
    ...VERBATIM,
    enterkeyhint: "done",
    input: () => (problem.textContent = ""),
    change: saveBranch,
    keydown: (event) => onBranchKey((event as KeyboardEvent).key),
  });
  const edits = h("input", { type: "checkbox", role: "switch", change: switchEdits });
  const add = h("button", { class: "button", click: () => editor.open() }, icon("plus"), "Add file");
  const tree = fileTree((path) => editor.open(path));
  let marks: Marks = new Map();

  const editor = fileEditor(page, (path) => {
    drawTree();
    if (path === undefined || !tree.focus(path)) add.focus();
  });

  /** On Enter, or on leaving the field. A name that git refuses stays there to be put right. */
  function saveBranch(): void {
    const name = branch.value.trim();
    problem.textContent = problemWith({ ...store.work.machine, branch: name }) ?? "";
    if (problem.textContent) return;
    store.change("the change of branch", ({ machine }) => ({ machine: { ...machine, branch: name } }));
  }

  function onBranchKey(key: string): void {
    if (key === "Enter") saveBranch();
    if (key === "Escape") showBranch();
  }

  function showBranch(): void {
    branch.value = branch.defaultValue = store.work.machine.branch;
    branch.size = Math.max(branch.value.length + 1, MIN_BRANCH_WIDTH);
    problem.textContent = "";
  }

  function switchEdits(): void {
    const change = edits.checked ? withEditsUncommitted : withEditsCommitted;
    store.change("the switch of uncommitted edits", ({ machine }) => ({ machine: change(machine) }));
    edits.checked = hasEdits(store.work.machine);
  }

  function drawTree(): void {
    const { machine } = store.work;
    const removed = removedFiles(machine).map(({ path }) => `${HOME}/${path}`);
    tree.show(markedTree(engine.disk, marks, removed), machine.files, removed);
  }

  store.watch(["machine"], ({ machine }) => {
    if (machine.branch !== branch.defaultValue) showBranch();
    edits.checked = hasEdits(machine);
  });

  const settings = h(
    "div",
    { class: "line settings" },
    h("label", { class: "field" }, "Branch", branch),
    h("label", { class: "field" }, edits, "Uncommitted edits"),
    add,
  );
  const overview = h("div", { class: "overview" }, settings, problem, tree.element);
  return {
    element: h("div", { class: "machine" }, editor.element, overview),
    show({ analysis, explanation }) {
      marks = marksOf(analysis, explanation);
      drawTree();
    },
  };
}
