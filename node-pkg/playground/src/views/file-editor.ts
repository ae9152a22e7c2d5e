// Edits one file of the machine, beside the verdict that it may change.

import { type File, GIT_STATES, inProject, problemWith } from "../machine/model.ts";
import { choice, VERBATIM } from "./controls.ts";
import { h } from "./dom.ts";
import type { Page } from "./page.ts";

export function fileEditor(
  { store }: Page,
  onClose: (file: File) => void,
): { element: HTMLElement; open(file: File): void } {
  /** The file as the machine has it, and as the form has it. They differ while the form has a problem. */
  let editing: { saved: File; draft: File } | undefined;

  const path = h("input", { ...VERBATIM, "aria-label": "Path", input: () => edit({ path: path.value }) });
  const content = h("textarea", {
    ...VERBATIM,
    "aria-label": "Contents",
    rows: "5",
    input: () => edit({ content: content.value }),
  });
  const target = h("input", {
    ...VERBATIM,
    "aria-label": "Target",
    placeholder: "../other",
    input: () => edit({ content: target.value }),
  });
  const kind = choice("Kind", ["file", "symlink"], (kind) =>
    edit(kind === "file" ? { symlink: false, content: content.value } : { symlink: true, content: target.value }),
  );
  const git = choice("Git state", GIT_STATES, (git) => edit({ git }));
  const problem = h("p", { class: "problem", role: "alert" });
  const element = h(
    "section",
    { class: "file-editor", "aria-label": "File", hidden: true },
    h("label", { class: "path" }, h("span", { class: "quiet" }, "~/"), path),
    h("div", { class: "line" }, git.element, kind.element),
    content,
    target,
    problem,
    h(
      "div",
      { class: "line" },
      h("button", { class: "button plain", click: remove }, "Remove"),
      h("button", { class: "button", click: close }, "Done"),
    ),
  );
  element.addEventListener("keydown", ({ key }) => key === "Escape" && close());

  function edit(change: Partial<File>): void {
    if (!editing) return;
    const { machine } = store.work;
    const { saved } = editing;
    const draft = (editing.draft = { ...editing.draft, ...change });
    const changed = { ...machine, files: machine.files.map((file) => (file === saved ? draft : file)) };
    problem.textContent = problemWith(changed) ?? "";
    arrange(draft);
    if (problem.textContent) return;
    editing.saved = draft;
    store.set({ machine: changed });
  }

  function arrange(file: File): void {
    kind.show(file.symlink ? "symlink" : "file");
    git.show(file.git);
    git.element.hidden = !inProject(file);
    content.hidden = file.symlink;
    target.hidden = !file.symlink;
  }

  function remove(): void {
    const { machine } = store.work;
    store.set({ machine: { ...machine, files: machine.files.filter((file) => file !== editing?.saved) } });
  }

  function close(): void {
    const hadFocus = element.contains(document.activeElement);
    element.hidden = true;
    if (editing && hadFocus) onClose(editing.saved);
    editing = undefined;
  }

  store.watch(["machine"], ({ machine }) => editing && !machine.files.includes(editing.saved) && close());

  return {
    element,
    open(file) {
      editing = { saved: file, draft: file };
      path.value = file.path;
      [content.value, target.value] = file.symlink ? ["", file.content] : [file.content, ""];
      problem.textContent = "";
      arrange(file);
      element.hidden = false;
      path.focus();
    },
  };
}
