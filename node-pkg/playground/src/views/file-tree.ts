// The machine's files, marked with what the command would read, write and delete.

import { type File, HOME, inProject, WORKSPACE } from "../machine/model.ts";
import type { Branch, Tree } from "../machine/tree.ts";
import { type Child, fill, firstRows, h } from "./dom.ts";
import { icon } from "./icons.ts";

const MAX_ROWS = 400;

export interface FileTree {
  element: HTMLElement;
  show(tree: Tree, files: File[]): void;
  focus(file: File): void;
}

export function fileTree(onOpen: (file: File) => void): FileTree {
  const element = h("div", { class: "tree" });
  /** Directories that were opened or closed by hand. The rest are open while they hold something of note. */
  const opened = new Map([
    [WORKSPACE, true],
    [HOME, true],
  ]);
  let editable = new Map<string, File>();

  const ofNote = (branch: Branch): boolean =>
    branch.marks.length > 0 || editable.get(branch.path)?.git === "modified" || branch.children.some(ofNote);

  /** A directory is ignored or untracked when all that it holds is. */
  function gitState(branch: Branch): File["git"] | undefined {
    const file = editable.get(branch.path);
    if (file) return inProject(file) && file.git !== "committed" ? file.git : undefined;
    const [first, ...rest] = branch.children.filter(({ kind }) => kind !== "absent").map(gitState);
    return first !== "modified" && rest.every((state) => state === first) ? first : undefined;
  }

  function item(branch: Branch): HTMLElement {
    const { name, path, kind, marks, gone, children } = branch;
    const file = editable.get(path);
    const state = gitState(branch);
    const attributes = {
      class: ["row", kind, marks.at(-1), gone && "gone"].filter(Boolean).join(" "),
      "data-path": path,
    };
    const label: Child[] = [
      h("span", { class: "name" }, name),
      file?.symlink &&
        h("span", { class: "target" }, icon("arrow"), h("span", { class: "unseen" }, "links to "), file.content),
      state && h("span", { class: `state ${state}` }, state),
      h(
        "span",
        { class: "marks" },
        marks.map((mark) => h("span", { class: `tag ${mark}` }, mark)),
      ),
    ];
    if (file) return h("li", {}, h("button", { ...attributes, click: () => onOpen(file) }, label));
    if (children.length === 0) return h("li", {}, h("div", attributes, label));
    const details: HTMLDetailsElement = h(
      "details",
      { open: opened.get(path) ?? ofNote(branch) },
      h("summary", { ...attributes, click: () => opened.set(path, !details.open) }, icon("chevron"), label),
      list(children),
    );
    return h("li", {}, details);
  }

  const list = (branches: Branch[]): HTMLElement => h("ul", {}, firstRows(branches, MAX_ROWS, item));
  const group = (title: string, branches: Branch[]): HTMLElement =>
    h("section", { "aria-label": title }, h("h2", {}, title), list(branches));
  const focusPath = (path: string): void =>
    element.querySelector<HTMLElement>(`[data-path="${CSS.escape(path)}"]`)?.focus();

  return {
    element,
    show({ workspace, home, elsewhere }, files) {
      const focused = element.querySelector<HTMLElement>(":focus")?.dataset.path;
      editable = new Map(files.map((file) => [`${HOME}/${file.path}`, file]));
      fill(element, group("Workspace", [workspace]), group("Outside the workspace", [...elsewhere, home]));
      if (focused) focusPath(focused);
    },
    focus: (file) => focusPath(`${HOME}/${file.path}`),
  };
}
