// The built-in rules: their examples, the way to each, and relaxing them.

import assert from "node:assert/strict";
import { test } from "node:test";

import { open, reads, RULES_SETTING, SAMPLE } from "./support.js";

const withPolicies = (policies) => ({ ...SAMPLE.policies, ...policies });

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
  await reads(page.locator(".rules li:focus h3"), "delete-outside");
});

for (const [name, work] of [
  ["the sample", SAMPLE],
  ["the setting for examples", RULES_SETTING],
]) {
  test(`in ${name}, each rule is the one that stops its example, and its near miss passes`, async () => {
    const { page, tab } = await open({ work });
    await tab("Rules");
    assert.ok((await page.locator(".stops").count()) > 40);
    await reads(page.locator(".sample:has(.here:visible)"), []);
  });
}

test("an example that the reader's policy changes says so, and can be seen as it was meant", async () => {
  const project = 'version = 1\n[[rule]]\nid = "no-chmod"\naction = "deny"\nprefix = "chmod -R 777"\n';
  const { page, tab, button, rule, verdict, saved } = await open({ work: { policies: withPolicies({ project }) } });
  await tab("Rules");
  await reads(page.locator(".sample:has(.here:visible)"), [
    "stops chmod -R 777 / Here deny by no-chmod",
    "stops rm yarn.lock Here allow",
  ]);
  await button(/^stops chmod/).click();
  await reads(page.locator(".verdict .remark:not(.copies)"), /built-in rule system-permissions stops it too/);

  await button(/^stops rm yarn/).click();
  await reads(verdict, "Allowed");
  await button("See it without them").click();
  await reads(rule, "protected-path");
  await reads(page.locator(".note:visible"), []);
  assert.equal((await saved()).policies.project, project);
});

test("a rule is relaxed in the user's policy, whose other text stays as it was", async () => {
  const { page, rule, choose, verdict, saved } = await open({ work: { command: "cat .env" } });
  await rule.click();
  for (const [level, expected, added] of [
    ["ask", "Ask first", '\n[builtin]\nshow-secret = "ask"\n'],
    ["off", "Allowed", '\n[builtin]\nshow-secret = "off"\n'],
    ["deny", "Denied", ""],
  ]) {
    await choose(level, "What show-secret does");
    await reads(verdict, expected);
    assert.equal((await saved()).policies.user, SAMPLE.policies.user + added);
  }
  await page.getByRole("searchbox").fill("fork-bomb");
  await reads(page.locator(".rules .line"), "fork-bomb floor");
});

test("relaxing follows the way that the policy is written", async () => {
  const quoted = 'version = 1\n[[rule]]\nid = "a"\naction = "ask"\nprefix = "a"\nreason = """\n[builtin]\n"""\n';
  const { tab, type, choose, rule, verdict, notice, saved } = await open({ work: { command: "cat .env" } });
  for (const [user, expected] of [
    ["", 'version = 1\n\n[builtin]\nshow-secret = "ask"\n'],
    [quoted, `${quoted}\n[builtin]\nshow-secret = "ask"\n`],
    [
      'version = 1\nbuiltin.git-clean = "off" # why',
      'version = 1\nbuiltin.git-clean = "off" # why\nbuiltin.show-secret = "ask"',
    ],
    ["version = 1\n[builtin] # mine\n[mode]", 'version = 1\n[builtin] # mine\nshow-secret = "ask"\n[mode]'],
  ]) {
    await tab("Policy");
    await choose("user");
    await type(user, "The user policy");
    await reads(verdict, "Denied");
    await rule.click();
    await choose("ask", "What show-secret does");
    await reads(verdict, "Ask first");
    assert.equal((await saved()).policies.user, expected);
  }
  await tab("Policy");
  await type("version = 1\nbuiltin = {}", "The user policy");
  await rule.click();
  await rule.page().getByRole("radio", { name: "ask" }).click();
  await reads(notice, /written inline/);
});

test("the org's file can be locked, and the verdict says what the lock dropped", async () => {
  const user = `${SAMPLE.policies.user}[builtin]\nshow-secret = "off"\n[[rule]]\nid = "mine"\naction = "allow"\nprefix = "git reset"\n`;
  const work = { command: "git reset --hard", policies: withPolicies({ user }) };
  const { page, tab, choose, type, button, verdict, saved } = await open({ work });
  const remark = page.locator(".verdict .remark:not(.copies)");
  await reads(verdict, "Allowed");
  await tab("Policy");
  await choose("org");
  await page.getByRole("switch", { name: "Lock" }).check();
  await reads(remark, "The org's lock drops mine (user policy, line 15). Without the lock, this would be allowed.");
  await type("cat .env");
  await reads(remark, /drops builtin\.show-secret \(/);
  await type("rm -rf ~/blog");
  await reads(remark, []);
  await type("touch ~/notes/a");
  await button("workspace.roots").click();
  await reads(page.locator(".key-help:visible"), /^roots /);

  await choose("org");
  await page.getByRole("switch", { name: "Lock" }).uncheck();
  await reads(verdict, "Allowed");
  assert.equal((await saved()).policies.org, SAMPLE.policies.org);
});
