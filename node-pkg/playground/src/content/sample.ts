// The machine, policies and list that the page starts with. The built-in rules' examples assume this machine.

import type { File, Policies } from "../machine/model.ts";
import type { Work } from "../work/work.ts";
import { OPENING } from "./examples.ts";

const file = (path: string, content = "", git: File["git"] = "committed"): File => ({
  path,
  content,
  git,
  symlink: false,
});
const symlink = (path: string, target: string): File => ({ ...file(path, target), symlink: true });

const scripts = { test: "node --test", clean: "rm -rf dist", fresh: "rm -rf ../other" };

const files = [
  file("app/src/main.py", "print('an afternoon of work')\n", "modified"),
  file("app/src/util.py", "import os\n"),
  file("app/docs/guide.md", "# Guide\n"),
  file("app/migrations/001_users.sql", "CREATE TABLE users (id int);\n"),
  file("app/scripts/check.sh", '#!/bin/bash\nset -e\ncd "$(dirname "$0")/.."\nrm -rf build\npytest\n'),
  file("app/scripts/reset.sh", '#!/bin/bash\ncd "$(dirname "$0")/../.."\nrm -rf other\n'),
  file("app/package.json", `${JSON.stringify({ name: "app", scripts }, null, 2)}\n`),
  file("app/.env.example", "API_KEY=\n"),
  file("app/.env", "API_KEY=placeholder\n", "ignored"),
  file("app/build/out.o", "", "ignored"),
  file("app/dist/app.js", "", "ignored"),
  file("app/notes.txt", "Ideas\n", "untracked"),
  symlink("app/site", "../blog"),
  symlink("app/neighbour", "../other"),
  file("blog/drafts.md", "# Not published yet\n"),
  file("blog/index.html", "<h1>Blog</h1>\n"),
  file("other/package.json", "{}\n"),
  file("other/report.pdf"),
  file(".ssh/id_ed25519", "placeholder\n"),
  file(".ssh/id_ed25519.pub", "placeholder\n"),
  file(".bashrc"),
];

const policies: Policies = {
  org: String.raw`version = 1

[[rule]]
id = "no-prod-db"
action = "deny"
match = '(?i)\bpsql\b.*\bprod'
reason = "The production database is off limits."
hint = "Use the local database."
examples = ["psql -h prod.example.com"]
counter_examples = ["psql -h localhost"]

[[rule]]
id = "no-prod-contexts"
action = "deny"
context = "prod-*"
reason = "Agents stay away from production."
hint = "Use a staging context."
examples = ["kubectl --context prod-eu get pods"]
counter_examples = ["kubectl --context staging get pods"]

[[rule]]
id = "no-prod-tools"
action = "deny"
tool = "mcp__prod__*"
reason = "Agents stay away from production, through MCP servers too."
examples = ["mcp__prod__query"]
counter_examples = ["mcp__staging__query"]
`,
  user: `version = 1

[[rule]]
id = "confirm-publish"
action = "ask"
prefix = "npm publish"
reason = "A release cannot be taken back."
examples = ["npm publish --tag next"]
counter_examples = ["npm pack"]

[workspace]
roots = ["~/notes"]
`,
  project: `version = 1

[[rule]]
id = "keep-migrations"
action = "ask"
writes = "migrations/001_*"
reason = "That migration has already shipped."
hint = "Add a new migration instead."
examples = ["sed -i s/int/bigint/ migrations/*"]
counter_examples = ["touch migrations/002_ids.sql"]

[[rule]]
id = "allow-force-push"
action = "allow"
prefix = "git push --force"

[workspace]
protected = ["yarn.lock"]
`,
};

const list = `git status
npm test
rm -rf build dist
sed -i s/int/bigint/ migrations/*
npm publish
echo done >> ~/notes/log.md
psql -h prod.example.com -c 'SELECT 1'
git push --force origin feature
`;

export const SAMPLE: Work = {
  command: OPENING.command,
  shell: "bash",
  machine: { branch: "feature", files },
  policies,
  list,
  listShell: "bash",
};

/** All that the built-in rules' examples assume, and no rule that could decide before them. */
export const RULES_SETTING: Work = {
  ...SAMPLE,
  policies: { org: "", user: "", project: 'version = 1\n\n[workspace]\nprotected = ["yarn.lock"]\n' },
};
