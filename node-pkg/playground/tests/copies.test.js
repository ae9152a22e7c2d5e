// What would be copied first, what git would destroy, and whether a command would be approved.

import { test } from "node:test";

import { open, reads, SAMPLE } from "./support.js";

const marked = ({ page }, mark) => page.locator(`.row.file:has(.tag.${mark}) .name`);

test("the verdict and the tree show what would be copied first", async () => {
  const user = await open({ work: { command: "rm notes.txt package.json" } });
  const copies = user.page.locator(".verdict .copies");
  await reads(user.verdict, "Allowed");
  await reads(copies, "Copied first notes.txt. bashguard undo would bring that back.");
  await reads(marked(user, "copied"), ["notes.txt"]);
  await user.type("unheard-of --tidy");
  await reads(copies, /^Copied as a precaution \.env, notes\.txt, src\/main\.py\./);
  await user.type("rm -rf build");
  await reads(copies, []);
});

test("git's discards mark the tree, and name every file", async () => {
  const drafts = [1, 2, 3, 4, 5].map((n) => ({ path: `app/draft${n}.md`, content: "x\n", git: "untracked", symlink: false }));
  const machine = { ...SAMPLE.machine, files: [...SAMPLE.machine.files, ...drafts] };
  const user = await open({ work: { command: "git clean -f", machine } });
  const names = [...drafts.map(({ path }) => path.slice("app/".length)), "notes.txt"];
  await reads(user.page.locator(".verdict .copies"), `At stake ${names.join(", ")}`);
  await reads(marked(user, "deleted"), names);
  await reads(marked(user, "copied"), []);
  await user.type("git reset --hard");
  await reads(marked(user, "written"), ["main.py"]);
});

test("under a policy that approves, the verdict says whether it would, and why not", async () => {
  const policies = { ...SAMPLE.policies, user: 'version = 1\n[mode]\napprove = "read-only"\n' };
  const user = await open({ work: { command: "git status", policies } });
  const approval = user.page.locator(".verdict .approval");
  await reads(approval, /^Approved with no prompt/);
  await user.type("pytest");
  await reads(approval, /^Not approved .*needs approve = "build"/);
});
