// The list that is judged with and without the policy.

import assert from "node:assert/strict";
import { test } from "node:test";

import { open, reads, SAMPLE } from "./support.js";

async function openCompare(work) {
  const user = await open({ work });
  await user.tab("Compare");
  const [summary, commands, outcomes] = [".summary", ".entry > code", ".outcome"].map((it) => user.page.locator(it));
  return { ...user, summary, commands, outcomes, paste: (text) => user.type(text, "List of commands") };
}

test("a list is judged with and without the policy, the changed verdicts first", async () => {
  const { page, paste, summary, commands, outcomes, editor } = await openCompare();
  await paste("ls\r\n\n# a comment\nrm -rf /\nnpm publish\ntouch ~/notes/a\n");
  await reads(summary, "The policy changes 2 of 4 verdicts.");
  await reads(commands, ["npm publish", "touch ~/notes/a", "ls", "rm -rf /"]);
  await reads(outcomes, ["allow becomes ask", "deny becomes allow", "allow", "deny"]);
  await page.locator(".entry").first().click();
  await reads(editor, "npm publish");
});

test("what a history or a prompt puts before a command is not taken for the command", async () => {
  const before = [
    " 1009  ",
    " 1010* ",
    " 1011  2026-01-02 09:15:00 ",
    " 1012  09:15  ",
    ": 1700000000:0;",
    "- cmd: ",
    "$ ",
    "% ",
    "❯ ",
    "~/app $ ",
    "bash-5.2$ ",
    "dev@box:~/app$ ",
    "root@box:/srv# ",
    "(venv) dev@box:~/app$ ",
    "[dev@box app]$ ",
    "dev@Mac app % ",
  ];
  const { commands, outcomes } = await openCompare({ list: before.map((it) => `${it}rm -rf ~/blog\n`).join("") });
  await reads(commands, Array(before.length).fill("rm -rf ~/blog"));
  await reads(outcomes, Array(before.length).fill("deny"));
});

test("a command that goes on over several lines is judged whole", async () => {
  const list = [
    "rm -rf \\\n  ~/blog",
    "$ rm -rf \\\n> ~/blog",
    "cd .. &&\n  rm -rf blog",
    "cat <<EOF\nrm -rf ~/blog\nEOF",
    "echo \\\\",
    "rm -rf ~/other",
  ].join("\n");
  const { outcomes } = await openCompare({ list });
  await reads(outcomes, ["deny", "deny", "deny", "allow", "allow", "deny"]);
});

test("a line that passes because it is not understood says so", async () => {
  const { page } = await openCompare({ list: "ls\n[3] rm -rf ~/blog" });
  await reads(page.locator(".caveat"), /bashguard does not know|cannot be seen/);
  assert.equal(await page.locator(".caveat").count(), 1);
});

test("the list has a shell of its own, which a chosen command takes along", async () => {
  const { page, choose, outcomes, verdict } = await openCompare({ list: "C:\\app>rd /s /q ^\n..\\other" });
  await reads(outcomes, ["allow", "allow"]);
  await choose("cmd", "The list's shell");
  await reads(outcomes, "deny");
  await choose("sh", "Shell");
  await reads(outcomes, "deny");
  await page.locator(".entry").click();
  await reads(page.locator(".command label:has(:checked)"), "cmd");
  await reads(verdict, "Denied");
});

test("a broken policy is not compared", async () => {
  const { page, summary, commands, button } = await openCompare({ policies: { ...SAMPLE.policies, user: "version" } });
  await reads(summary, /^Nothing can be compared/);
  await reads(commands, []);
  await button("the mistake in the user policy").click();
  await reads(page.locator(".cm-focused .cm-content"), "version");
});

test("a long list is judged to its end, and one past the limit is refused", async () => {
  const { page, summary, paste } = await openCompare({ list: `${"ls\n".repeat(599)}npm publish` });
  await reads(summary, "The policy changes 1 of 600 verdicts.");
  await reads(page.locator(".results .more"), "and 100 more");
  await paste("ls\n".repeat(10_001));
  await reads(summary, /at most 10,000/);
});
