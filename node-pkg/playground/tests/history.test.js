// One history of changes, with undo and redo.

import assert from "node:assert/strict";
import { test } from "node:test";

import { hasFocus, isInSight, open, PHONE, reads } from "./support.js";

test("changes of every kind are undone and redone in order, after a reload too", async () => {
  const { page, type, tab, choose, button, reload, saved, notice } = await open({ work: { command: "echo mine" } });
  const states = [];
  for (const change of [
    () => type("echo first"),
    () => choose("sh"),
    () => page.getByRole("switch").uncheck(),
    () => tab("Policy").then(() => type("version = 1 # mine", "The project policy")),
    () => tab("Compare").then(() => type("pwd", "List of commands")),
    () => tab("Examples").then(() => button(/^PowerShell/).click()),
    () => button("Reset").click(),
  ]) {
    await change();
    assert.notDeepEqual(await saved(), states.at(-1));
    states.push(await saved());
  }
  await reload();
  for (const state of states.slice(0, -1).reverse()) {
    await button("Undo").click();
    assert.deepEqual(await saved(), state);
  }
  await reads(notice, "Undid the change of shell.");
  for (const state of states.slice(1)) {
    await button("Redo").click();
    assert.deepEqual(await saved(), state);
  }
  assert.ok(await hasFocus(button("Redo")), "it keeps the focus when there is no more to redo");
});

test("the keys undo in an editor, where the cursor goes to the edit and a paste is a step of its own", async () => {
  const { editor, type, press } = await open({ work: { command: "echo end" } });
  await editor.focus();
  await press("End", "ArrowLeft", "ArrowLeft", "ArrowLeft", "a");
  await type("pasted");
  await press("ControlOrMeta+z");
  await reads(editor, "echo aend");
  await press("ControlOrMeta+z");
  await reads(editor, "echo end");
  await press("ControlOrMeta+Shift+z", "b");
  await reads(editor, "echo abend");
});

test("undoing a reset takes back later work first, and redo has it", async () => {
  const { type, button, editor, notice } = await open({ work: { command: "echo mine" } });
  await button("Reset").dblclick();
  await reads(notice, /back to the sample/);
  await type("echo later");
  await reads(notice, []);
  for (const [name, expected] of [
    ["Undo", /Rebuild the docs/],
    ["Undo", "echo mine"],
    ["Redo", /Rebuild the docs/],
    ["Redo", "echo later"],
  ]) {
    await button(name).click();
    await reads(editor, expected);
  }
});

test("on a phone, a reset's notice covers neither Save nor Undo", async () => {
  const { page, button, notice } = await open({ viewport: PHONE, work: { list: "mine" } });
  await button("Add file").click();
  // A locator's click would scroll the page.
  const { x, y } = await button("Reset").boundingBox();
  await page.mouse.click(x + 5, y + 5);
  await reads(notice, /back to the sample/);
  const [covered, save] = [await page.locator(".notice").boundingBox(), await button("Save").boundingBox()];
  assert.ok(covered.y + covered.height < save.y);
  assert.ok((await isInSight(button("Save"))) && (await isInSight(button("Undo"))));
});

test("a double click on a file only opens it, wherever Remove appears", async () => {
  const { page, row, button, textbox, saved } = await open({ work: { command: "ls" } });
  const before = await saved();
  await row("~/app/package.json").dblclick();
  assert.equal(await textbox("Path").inputValue(), "~/app/package.json");

  // The second click of a double click, right on Remove.
  await button("Remove").hover();
  await page.evaluate(() => {
    const remove = document.querySelector(".danger");
    for (const type of ["mousedown", "click"])
      remove.dispatchEvent(new MouseEvent(type, { bubbles: true, cancelable: true, detail: 2 }));
  });
  assert.deepEqual(await saved(), before);
});

test("a removed file comes back with undo", async () => {
  const { row, button, textbox } = await open();
  await row("~/app/notes.txt").click();
  await button("Remove").click();
  await reads(row("~/app/notes.txt"), []);
  await button("Undo").click();
  await row("~/app/notes.txt").click();
  assert.equal(await textbox("Contents").inputValue(), "Ideas\n");
});
