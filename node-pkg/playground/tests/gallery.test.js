// The gallery.

import assert from "node:assert/strict";
import { test } from "node:test";

import { GALLERY, open, reads } from "./support.js";

const examples = Object.values(GALLERY).flat();

test("each example gets the verdict that its note describes", async () => {
  const { page, tab } = await open();
  await tab("Examples");
  const described = examples.map(({ title, expected }) => [title, expected]);
  await reads(page.locator(".gallery :is(strong, .tag)"), described.flat());
});

test("the sample policies leave the surprises to the built-in rules", async () => {
  const { page, tab, button, editor } = await open();
  await tab("Examples");
  for (const { title, command } of GALLERY["Looks harmless"]) {
    await button(new RegExp(`^${title}`)).click();
    await reads(editor, command.replaceAll("\n", " "));
    await reads(page.locator(".decider span"), "Built-in rule");
  }
});

test("an example is one click from the editor, and undo brings back what was there", async () => {
  const { page, tab, button, editor, verdict } = await open({ work: { command: "echo mine" } });
  await tab("Examples");
  await button(/^PowerShell/).click();
  await reads(editor, /Remove-Item/);
  await reads(verdict, "Denied");
  assert.ok(await page.getByRole("radio", { name: "PowerShell" }).isChecked());
  // The second finds nothing more to undo.
  for (const key of ["ControlOrMeta+z", "ControlOrMeta+z"]) {
    await editor.press(key);
    await reads(editor, "echo mine");
  }
});

test("an example's note is there for as long as it is true", async () => {
  const { page, tab, button, row, choose, type, verdict } = await open();
  const note = page.locator(".note:visible");
  await tab("Examples");
  for (const { title, note: text } of examples) {
    await button(new RegExp(`^${title}`)).click();
    await reads(note, text.replaceAll("`", ""));
  }

  await type("git reset --hard");
  await reads(note, /^Flip/);
  await tab("Machine");
  await page.getByRole("switch").uncheck();
  await reads(verdict, "Allowed");
  await reads(note, []);

  // The verdict stays the same here, but not its cause.
  await type("rm -rf build dist");
  await reads(note, /ignored output/);
  await row("~/app/dist/app.js").click();
  await choose("committed");
  await button("Save").click();
  await reads(note, []);
  await reads(verdict, "Allowed");
});
