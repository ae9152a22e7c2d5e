// The machine's files, marked with what the command would read, write and delete.

import { type Mark, MARKS } from "../machine/marks.ts";
import { type File, HOME, inProject, isWithin, WORKSPACE } from "../machine/model.ts";
import type { Branch, Tree } from "../machine/tree.ts";
import { type Child, fill, firstRows, h } from "./dom.ts";
import { icon } from "./icons.ts";

const MAX_ROWS = 400;

export interface FileTree {
  element: HTMLElement;
  show(tree: Tree, files: File[], removed: string[]): void;
  /** Opens the way to a file, and says whether it took the focus. */
  focus(path: string): boolean;
}

const marksInside = ({ children }: Branch): Mark[] =>
  children.flatMap((child) => [...child.marks, ...marksInside(child)]);

/** `onOpen` and `focus` take paths from the home directory. */
export function fileTree(onOpen: (path: string) => void): FileTree {
  const element = h("div", { class: "tree" });
  /** Directories that were opened or closed by hand. The rest are open while they hold something of note. */
  const opened = new Map([
    [WORKSPACE, true],
    [HOME, true],
  ]);
  let editable = new Map<string, File>();
  let removed = new Set<string>();

  const ofNote = (branch: Branch): boolean =>
    branch.marks.length > 0 || ["modified", "removed"].includes(gitState(branch) ?? "") || branch.children.some(ofNote);

  /** A directory is ignored or untracked when all that it holds is. */
  function gitState({ path, children }: Branch): string | undefined {
    const file = editable.get(path);
    if (file) return inProject(file) && file.git !== "committed" ? file.git : undefined;
    if (removed.has(path)) return "removed";
    const [first, ...rest] = children.filter(({ kind }) => kind !== "absent").map(gitState);
    return first !== "modified" && rest.every((state) => state === first) ? first : undefined;
  }

  /** What a directory would hide when it is closed. */
  function summary(branch: Branch): Child[] {
    const inside = marksInside(branch);
    return MARKS.map((mark) => {
      const { length } = inside.filter((it) => it === mark);
      return length > 0 && h("span", { class: `inside tag ${mark}` }, `${length} ${mark}`);
    });
  }

  function item(branch: Branch): HTMLElement {
    const { name, path, kind, marks, gone, children } = branch;
    const file = editable.get(path);
    const state = gitState(branch);
    const attributes = {
      class: ["row", kind, MARKS.findLast((mark) => marks.includes(mark)), gone && "gone"].filter(Boolean).join(" "),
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
        summary(branch),
        marks.map((mark) => h("span", { class: `tag ${mark}` }, mark)),
      ),
    ];
    if (file || (kind === "absent" && removed.has(path))) {
      return h("li", {}, h("button", { ...attributes, click: () => onOpen(path.slice(HOME.length + 1)) }, label));
    }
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
  const rowAt = (path: string): HTMLElement | null => element.querySelector(`[data-path="${CSS.escape(path)}"]`);

  return {
    element,
    show({ workspace, home, elsewhere }, files, removedPaths) {
      const focused = element.querySelector<HTMLElement>(":focus")?.dataset.path;
      editable = new Map(files.map((file) => [`${HOME}/${file.path}`, file]));
      removed = new Set(removedPaths);
      fill(element, group("Workspace", [workspace]), group("Outside the workspace", [...elsewhere, home]));
      if (focused) rowAt(focused)?.focus({ preventScroll: true });
    },
    focus(fromHome) {
      const path = `${HOME}/${fromHome}`;
      const row = rowAt(path);
      for (const heading of element.querySelectorAll("summary")) {
        const [details, directory] = [heading.closest("details"), heading.dataset.path ?? ""];
        if (!details?.contains(row) || !isWithin(path, directory)) continue;
        details.open = true;
        opened.set(directory, true);
      }
      row?.focus();
      return row !== null && row === document.activeElement;
    },
  };
}
