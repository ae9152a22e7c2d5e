// The form for one file. It saves the whole of it or stays open, and a reload keeps what was typed.

import * as v from "valibot";

import { BLANK, Draft, draftOf, fileOf, placeOf, problemWithDraft, withDraft } from "../machine/draft.ts";
import { withoutFile } from "../machine/edits.ts";
import { GIT_STATES, isWithin, problemWith, WORKSPACE } from "../machine/model.ts";
import { absolute, withTilde } from "../machine/paths.ts";
import { same } from "../same.ts";
import { tabShelf } from "../work/storage.ts";
import { choice, VERBATIM } from "./controls.ts";
import { fill, h, prose } from "./dom.ts";
import { notifyBriefly } from "./notice.ts";
import type { Page } from "./page.ts";

/** The draft as it was opened, and as it is now. */
const Editing = v.object({ start: Draft, draft: Draft });

export interface FileEditor {
  element: HTMLElement;
  /** With no path, it is for a new file. */
  open(path?: string): void;
}

/** `onClose` gets the path of the file, where the form had the focus. */
export function fileEditor({ store }: Page, onClose: (path: string | undefined) => void): FileEditor {
  let editing = tabShelf.readAs("draft", Editing);

  const title = h("h2");
  const path = h("input", {
    ...VERBATIM,
    "aria-describedby": "file-place",
    placeholder: "scripts/tidy.sh",
    input: () => edit({ path: path.value }),
  });
  const text = h("textarea", { ...VERBATIM, rows: "8", input: () => edit({ text: text.value }) });
  const target = h("input", {
    ...VERBATIM,
    "aria-describedby": "file-destination",
    placeholder: "../other",
    input: () => edit({ target: target.value }),
  });
  const [place, destination] = ["file-place", "file-destination"].map((id) => h("p", { id, class: "aside" }));
  const labelled = (name: string, field: HTMLElement, aside?: HTMLElement): HTMLElement =>
    h("div", {}, h("label", {}, h("span", {}, name), field), aside);
  const [textRow, targetRow] = [labelled("Contents", text), labelled("Target", target, destination)];
  const kind = choice("Kind", ["file", "symlink"], (kind) => edit({ symlink: kind === "symlink" }));
  const git = choice("Git state", GIT_STATES, (git) => edit({ git }));
  const problem = h("p", { class: "problem", role: "alert" });
  const submit = h("button", { class: "button primary" });
  const cancel = h("button", { type: "button", class: "button", click: () => close(editing?.draft.from) });
  const remover = h("button", { type: "button", class: "button plain danger", click: remove }, "Remove");
  const element = h(
    "form",
    { class: "file-editor", "aria-label": "File", submit: save, keydown: (event) => onKey(event as KeyboardEvent) },
    title,
    labelled("Path", path, place),
    h("div", { class: "line" }, kind.element, git.element),
    textRow,
    targetRow,
    problem,
    h("div", { class: "actions" }, submit, cancel, remover),
  );

  const isChanged = (): boolean => !same(editing?.start, editing?.draft);

  function edit(change: Partial<Draft>): void {
    if (editing) editing.draft = { ...editing.draft, ...change };
    problem.textContent = "";
    draw();
  }

  function load(next: typeof editing): void {
    editing = next;
    const draft = next?.draft ?? BLANK;
    [path.value, text.value, target.value] = [draft.path, draft.text, draft.target];
    edit({});
  }

  function draw(): void {
    tabShelf.write("draft", JSON.stringify(editing ?? null));
    element.hidden = !editing;
    if (!editing) return;
    const { draft } = editing;
    const { machine } = store.work;
    const at = placeOf(draft);
    const isOnDisk = machine.files.some((file) => file.path === draft.from);
    const isRemoved = draft.from !== undefined && !isOnDisk;

    title.textContent = isOnDisk ? "Edit the file" : isRemoved ? "A removed file" : "New file";
    const isPlain = draft.path.trim() === "" || draft.path === withTilde(at);
    fill(place, prose(isPlain ? "A relative path starts from `~/app`." : `That is \`${withTilde(at)}\`.`));
    const leadsTo = withTilde(absolute(draft.target.trim(), absolute("..", at)));
    fill(destination, draft.target.trim() && prose(`It leads to \`${leadsTo}\`.`));
    kind.show(draft.symlink ? "symlink" : "file");
    git.show(fileOf(machine, draft).git);
    git.element.hidden = !isWithin(at, WORKSPACE);
    [textRow.hidden, targetRow.hidden] = [draft.symlink, !draft.symlink];
    submit.textContent = isRemoved ? "Restore" : "Save";
    cancel.textContent = isChanged() ? "Discard changes" : "Cancel";
    remover.hidden = !isOnDisk;
  }

  function save(event: Event): void {
    event.preventDefault();
    store.catchUp();
    if (!editing) return;
    const { draft } = editing;
    const { machine } = store.work;
    const trouble = problemWithDraft(machine, draft);
    if (trouble) return refuse(trouble, draft.symlink && draft.target.trim() === "" ? target : path);
    const saved = fileOf(machine, draft).path;
    const isAsItWas = !isChanged() && machine.files.some((file) => file.path === saved);
    load(undefined);
    if (!isAsItWas) store.change(`saving ~/${saved}`, { machine: withDraft(machine, draft) });
    onClose(saved);
  }

  function remove(): void {
    store.catchUp();
    const from = editing?.draft.from;
    if (from === undefined) return;
    const machine = withoutFile(store.work.machine, from);
    const trouble = problemWith(machine);
    if (trouble) return refuse(trouble, remover);
    load(undefined);
    store.change(`the removal of ~/${from}`, { machine });
    notifyBriefly(`Removed ~/${from}. Undo brings it back.`);
    onClose(from);
  }

  function refuse(why: string, field: HTMLElement): void {
    problem.textContent = why;
    problem.scrollIntoView({ block: "nearest" });
    field.focus();
  }

  function close(path: string | undefined): void {
    load(undefined);
    onClose(path);
  }

  function onKey(event: KeyboardEvent): void {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) save(event);
    if (event.key !== "Escape") return;
    if (isChanged()) refuse("Save your changes, or discard them.", cancel);
    else close(editing?.draft.from);
  }

  load(editing);
  // An undo or another tab may change the file. What has been typed stays, and an untouched form follows.
  store.watch(["machine"], ({ machine }) => {
    const from = editing?.draft.from;
    if (from === undefined || isChanged()) return draw();
    const draft = draftOf(machine, from);
    if (draft) load({ start: draft, draft });
    else if (element.contains(document.activeElement)) close(from);
    else load(undefined);
  });

  return {
    element,
    open(from) {
      const draft = (from !== undefined && draftOf(store.work.machine, from)) || BLANK;
      load({ start: draft, draft });
      element.scrollIntoView({ block: "nearest" });
      path.focus();
    },
  };
}
