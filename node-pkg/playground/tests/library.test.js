// The gallery and the list of built-in rules.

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

test("the rules can be searched, and their commands are one click from the editor", async () => {
  const { page, tab, button, verdict, rule } = await open();
  await tab("Rules");
  await page.getByRole("searchbox").fill("REFLOG git");
  await reads(page.locator(".rules h3"), /git-expire-reflog/);
  assert.ok((await page.locator(".rules h3").count()) < 4);
  await page.getByRole("searchbox").fill("git-expire-reflog");
  await button(/^stops/).click();
  await reads(rule, "git-expire-reflog");
  await button(/^passes/).click();
  await reads(verdict, "Allowed");
  await page.getByRole("searchbox").fill("zzz");
  await reads(page.locator(".rules"), "No rule matches.");
});

test("the deciding rule leads to its entry", async () => {
  const { page, rule } = await open();
  await rule.click();
  await reads(page.locator(".rules h3:visible"), "delete-outside");
});

test("on the sample machine, every rule stops its example and passes its near miss", async () => {
  const { page, tab } = await open();
  await tab("Rules");
  const commands = (kind) => page.locator(`.${kind} code`).allTextContents();
  const [stops, passes] = [await commands("stops"), await commands("passes")];
  assert.ok(stops.length > 40);
  await tab("Compare");
  await page.getByLabel("Paste commands").fill([...stops, ...passes].join("\n"));
  await reads(page.locator(".summary"), new RegExp(`of ${stops.length + passes.length} verdicts`));
  const denied = await page.locator(".results .entry:has(.tag.deny) > code").allTextContents();
  assert.deepEqual(denied.sort(), stops.sort());
});
