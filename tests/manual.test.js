// The manual: its transcripts are what the binary really prints, and its links lead somewhere.
// With BASHGUARD_BLESS=1, a transcript that differs is rewritten.

import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";

import { top } from "./support/machine.js";
import { play } from "./support/transcript.js";

/** @typedef {import("./support/transcript.js").Reader} Reader */

const DOCS = fs.readdirSync(join(top, "docs")).filter((name) => name.endsWith(".md")).map((name) => `docs/${name}`);
const PAGES = ["README.md", "CHANGELOG.md", "core/knowledge/README.md", "tests/cases/README.md", ...DOCS];
const TASKS = ["start", "allow", "undo", "prompts", "team", "upgrade", "own-agent"].map((name) => `docs/${name}.md`);
const HOUR = 3_600_000;

/** @param {string} page */
const read = (page) => fs.readFileSync(join(top, page), "utf8");

/**
 * Claude Code's record of a conversation, with one command an hour.
 * @param {Reader} reader
 * @param {string[]} commands
 */
function writeConversation({ app, write }, commands) {
  const rows = commands.map((command, n) => ({
    type: "assistant",
    cwd: app,
    timestamp: new Date((Math.floor(Date.now() / HOUR) - 48 + n) * HOUR).toISOString().replace(".000", ""),
    message: { content: [{ type: "tool_use", id: `call${n}`, name: "Bash", input: { command } }] },
  }));
  write(".claude/projects/app/conversation.jsonl", rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
}

/** @type {Record<string, (reader: Reader) => unknown>} */
const GIVENS = {
  "Claude Code has been used": (reader) =>
    writeConversation(reader, [
      ...["git status", "ls src", "grep -rn main src", "npm test", "npm run lint"],
      ...["git commit -am 'Fix the cart'", "git reset --hard", "cat .env"],
    ]),
  "an untracked folder of drafts": ({ write }) => ["intro", "outline"].map((name) => write(`app/drafts/${name}.md`, `# ${name}\n`)),
  "a machine that points at production": (reader) => {
    reader.write(".kube/config", "current-context: prod-eu\n");
    reader.write("app/.env", "DATABASE_URL=postgres://shop@db.prod.example.com/shop\n");
    writeConversation(reader, ["git status", "npm test", "kubectl get pods", "pnpm install", "npx prisma migrate deploy", "npm run lint"]);
  },
  "a copy of the draft with a port in its host": ({ app, write }) =>
    write("app/mistake.toml", fs.readFileSync(join(app, "draft.toml"), "utf8").replace("*.prod.example.com", "db.prod.example.com:5432")),
  // No test writes to the real /etc, so the variable for the org's file names a stand-in.
  "the draft is the org's policy": ({ app, root, env }) => {
    env.BASHGUARD_POLICY_ORG = join(root, "etc/bashguard/policy.toml");
    fs.cpSync(join(app, "draft.toml"), env.BASHGUARD_POLICY_ORG);
  },
  "a hook entry from an earlier version": ({ home, write }) => {
    const hooks = [{ type: "command", command: `${home}/.local/bin/bashguard`, args: ["check", "--claude-hook"], timeout: 15, onFailure: "block" }];
    const matcher = "Bash|PowerShell|Monitor|Read|Write|Edit|MultiEdit|NotebookEdit|Grep|Glob";
    write(".claude/settings.json", JSON.stringify({ hooks: { PreToolUse: [{ matcher, hooks }] } }));
  },
};

describe("transcripts", () => {
  test("the README and each task page have one", () => {
    assert.deepEqual(["README.md", ...TASKS].filter((page) => !read(page).includes("```console\n")), []);
  });

  for (const page of PAGES.filter((page) => read(page).includes("```console\n"))) {
    test(page, () => {
      const today = play(read(page), GIVENS);
      if (process.env.BASHGUARD_BLESS === "1") fs.writeFileSync(join(top, page), today);
      assert.equal(today, read(page));
    });
  }

  test("wrong output is noticed, and another time is not", () => {
    const page = (/** @type {string} */ age, /** @type {string} */ rule) =>
      `\`\`\`console\n$ bashguard history\n1  ${age}  claude  stopped: ${rule}  git reset --hard\n\`\`\``;
    const givens = { stop: (/** @type {Reader} */ reader) => reader.ask("git reset --hard") };
    const played = (/** @type {string} */ text) => play(`<!-- given: stop -->\n${text}`, givens).replace(/.*\n/, "");
    assert.equal(played(page("5 minutes ago", "git-discard")), page("5 minutes ago", "git-discard"));
    assert.match(played(page("just now", "git-clean")), /stopped: git-discard/);
  });
});

describe("links", () => {
  const withoutBlocks = (/** @type {string} */ page) => read(page).replace(/^```[^]*?^```$/gm, "");

  /** @param {string} page */
  const links = (page) =>
    [...withoutBlocks(page).replace(/`[^`\n]*`/g, "").matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, file, anchor]) => ({
      file: file ? join(dirname(page), file) : page,
      anchor,
    }));

  /**
   * The anchors that GitHub gives a page's headings.
   * @param {string} page
   */
  const anchors = (page) =>
    [...withoutBlocks(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
      heading.toLowerCase().replace(/\]\(.*?\)|[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-"),
    );

  test("each leads to a file, and to a heading where it names one", () => {
    const broken = PAGES.flatMap((page) =>
      links(page)
        .filter(({ file, anchor }) => !fs.existsSync(join(top, file)) || (anchor && !anchors(file).includes(anchor)))
        .map(({ file, anchor }) => `${page}: ${file}${anchor ? `#${anchor}` : ""}`),
    );
    assert.deepEqual(broken, []);
  });

  test("the README leads to every page", () => {
    const linked = links("README.md").map(({ file }) => file);
    assert.deepEqual(DOCS.filter((page) => !linked.includes(page)), []);
  });
});
