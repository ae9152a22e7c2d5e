// The policy editors, and the list that is judged with and without them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { open, reads, SAMPLE } from "./support.js";

const withRule = (action, more = "") =>
  `version = 1\n[[rule]]\nid = "mine"\naction = "${action}"\nprefix = "make"\n${more}`;

for (const scope of ["org", "user", "project"]) {
  test(`the ${scope} policy decides as it is typed, and downloads`, async () => {
    const { page, tab, choose, type, button, verdict, rule } = await open({ work: { command: "make" } });
    await reads(verdict, "Allowed");
    await tab("Policy");
    await choose(scope);
    await type(withRule("ask"), `The ${scope} policy`);
    await reads(verdict, "Ask first");
    await reads(rule, "mine");
    const [download] = await Promise.all([page.waitForEvent("download"), button("Download").click()]);
    assert.equal(download.suggestedFilename(), "policy.toml");
    assert.equal(readFileSync(await download.path(), "utf8"), withRule("ask"));
  });
}

test("a mistake is shown at its place, and the verdict leads to it", async () => {
  const user = withRule("deny", 'examples = ["🦀é", 42]');
  const { page, verdict, rule } = await open({ work: { command: "ls", policies: { ...SAMPLE.policies, user } } });
  await reads(verdict, "Denied");
  await rule.click();
  await reads(page.locator(".mistake:visible"), /^error line 6 \S/);
  await reads(page.locator(".cm-lintRange-error:visible"), "42]");
  await reads(page.locator("label:has(.flag:visible)"), "User");
  for (const key of ["Delete", "Delete"]) await page.keyboard.press(key);
  await reads(verdict, "Allowed");
  await reads(page.locator(".mistake, .cm-lintRange-error"), []);
});

test("what is ignored is marked, with the cause", async () => {
  const { page, tab, choose, type } = await open();
  await tab("Policy");
  await reads(page.locator(".ignored-line"), [
    "[[rule]]",
    'id = "allow-force-push"',
    'action = "allow"',
    'prefix = "git push --force"',
  ]);
  await reads(page.locator(".ignored:visible"), /allow-force-push .* can only tighten/);
  await choose("org");
  await type("version = 1\n[policy]\nimmutable = true", "The org policy");
  await choose("user");
  await reads(page.locator(".ignored-line:visible"), 'roots = ["~/notes"]');
});

test("a rule's examples are shown passing or failing, one click from the editor", async () => {
  const project = withRule("deny", 'examples = ["make all", "cmake ."]\ncounter_examples = ["ls", "make test"]');
  const { page, tab, button, editor } = await open({ work: { policies: { ...SAMPLE.policies, project } } });
  await tab("Policy");
  await reads(page.locator(".passing:visible code"), ["make all", "ls"]);
  await reads(page.locator(".failing:visible code"), ["cmake .", "make test"]);
  await button(/^cmake/).click();
  await reads(editor, "cmake .");
});

test("the deciding rule leads to its place in the policy", async () => {
  const { page, rule } = await open({ work: { command: "npm publish" } });
  await rule.click();
  await reads(page.locator(".policy .cm-focused"), /confirm-publish/);
});

test("a list is judged with and without the policy, the changed verdicts first", async () => {
  const { page, tab, editor } = await open();
  await tab("Compare");
  await page.getByLabel("Paste commands").fill("ls\r\n\n# a comment\nrm -rf /\nnpm publish\ntouch ~/notes/a\n");
  await reads(page.locator(".summary"), "The policy changes 2 of 4 verdicts.");
  await reads(page.locator(".entry > code"), ["npm publish", "touch ~/notes/a", "ls", "rm -rf /"]);
  await reads(page.locator(".outcome"), ["allow becomes ask", "deny becomes allow", "allow", "deny"]);
  await page.locator(".entry").first().click();
  await reads(editor, "npm publish");
});

test("a long list is judged to its end, and one past the limit is refused", async () => {
  const { page, tab } = await open({ work: { list: `${"ls\n".repeat(999)}npm publish` } });
  await tab("Compare");
  await reads(page.locator(".summary"), "The policy changes 1 of 1,000 verdicts.");
  await reads(page.locator(".results .more"), "and 500 more");
  const other = await open({ work: { list: "ls\n".repeat(10_001) } });
  await other.tab("Compare");
  await reads(other.page.locator(".summary"), /at most 10,000/);
});
