// The policy editors.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { eventually, open, reads, SAMPLE } from "./support.js";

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
    // Firefox numbers a name that it has saved before.
    assert.match(download.suggestedFilename(), /^policy(\(\d+\))?\.toml$/);
    assert.equal(readFileSync(await download.path(), "utf8"), withRule("ask"));
  });
}

test("a mistake is shown at its place, and the verdict leads to it", async () => {
  const user = withRule("deny", 'examples = ["🦀é", 42]');
  const { page, verdict, rule } = await open({ work: { command: "ls", policies: { ...SAMPLE.policies, user } } });
  await reads(verdict, "Denied");
  await reads(page.locator(".verdict .reason"), /^The user policy has a mistake/);
  await reads(page.locator(".verdict .hint"), /^Line 6 .*examples/);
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

test("the deciding rule leads to its own place, among rules and modes of the same name", async () => {
  const rule = (id, prefix) => `[[rule]]\nid = "${id}"\naction = "deny"\nprefix = "${prefix}"\n`;
  const policies = {
    org: `version = 1\n${rule("same", "make")}${rule("confined", "cmake")}${rule("show-secret", "pwd")}`,
    user: `version = 1\n[mode]\nuncertain = "ask"\nconfined = true\n`,
    project: `version = 1\n\n${rule("same", "ls")}`,
  };
  const { page, type, rule: button } = await open({ work: { policies } });
  for (const [command, id, scope, line] of [
    ["make", "same", "org", 2],
    ["ls", "same", "project", 3],
    ["cmake", "confined", "org", 6],
    ["cat ~/.bashrc", "confined", "user", 4],
    ["pwd", "show-secret", "org", 10],
    ["frobnicate", "uncertain", "user", 3],
  ]) {
    await type(command);
    await reads(page.locator(".words code"), new RegExp(`^${command.split(" ")[0]}`));
    await reads(button, id);
    await button.click();
    const cursor = () => {
      const line = getSelection().anchorNode.parentElement.closest(".cm-line") ?? getSelection().anchorNode;
      return [document.activeElement.ariaLabel, [...line.parentElement.children].indexOf(line) + 1];
    };
    await eventually(async () => assert.deepEqual(await page.evaluate(cursor), [`The ${scope} policy`, line]));
  }
});

test("a file with a mistake is not downloaded", async () => {
  const { page, tab, button, notice } = await open({ work: { policies: { ...SAMPLE.policies, project: "version" } } });
  const downloads = [];
  const record = (download) => downloads.push(download);
  page.on("download", record);
  await tab("Policy");
  await button("Download").click();
  await reads(notice, /^Fix this mistake first/);
  page.off("download", record);
  assert.deepEqual(downloads, []);
});

test("a rule can be written from completions alone, with help for the key at the cursor", async () => {
  const { page, tab, type, press, verdict, saved } = await open({ work: { command: "make" } });
  const options = page.locator(".cm-completionLabel");
  const accept = async (typed, label) => {
    await page.keyboard.type(typed);
    await reads(page.locator("[aria-selected] > .cm-completionLabel"), label);
    await page.locator("[role=option][aria-selected]").click();
  };
  await tab("Policy");
  await type("version = 1\n", "The project policy");
  await accept("[[r", "[[rule]]");
  await page.keyboard.type("mine");
  await press("Tab", "Control+Space");
  await reads(options, /^"deny" "ask" "allow"/);
  await reads(page.locator(".key-help:visible"), /^action What happens .* It is "deny", "ask"/);
  await accept("as", '"ask"');
  await press("ControlOrMeta+End", "Enter", "Control+Space");
  await reads(options, /counter_examples/);
  assert.ok(!(await options.allInnerTexts()).includes("action"), "a key that the rule has is not offered");
  await accept("prefi", "prefix");
  await page.keyboard.type("make");
  await reads(verdict, "Ask first");
  assert.equal((await saved()).policies.project, withRule("ask").trimEnd());

  await type("version = 1\n[builtin]\n", "The project policy");
  await accept("show-s", "show-secret");
  await reads(options, ['"ask"', '"off"']);
});

test("every key in the schema is listed", async () => {
  const { properties } = JSON.parse(readFileSync(new URL("../../../docs/policy.schema.json", import.meta.url), "utf8"));
  const { page, tab } = await open();
  await tab("Policy");
  await page.getByText("Every key of a policy").click();
  const listed = await page.locator(".keys dt").allInnerTexts();
  const keys = Object.values(properties).flatMap((table) => Object.keys((table.items ?? table).properties ?? {}));
  assert.ok(keys.includes("prefix"));
  assert.deepEqual(
    keys.filter((key) => !listed.includes(key)),
    [],
  );
});
