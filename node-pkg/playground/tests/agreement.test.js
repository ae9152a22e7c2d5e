// The page's verdicts equal the CLI's, on the same machine built from real files by real git.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { binary, caseFiles, jsonLines, readCases, scratch } from "../../../tests/support/machine.js";
import { browserName } from "./browser.js";
import { GALLERY, open, reads, SAMPLE } from "./support.js";

const HOME = "/home/dev";

/** Gives a function that judges commands there, with the home directory written as the page's. */
function buildForReal({ machine: { branch, files }, policies }) {
  const top = scratch();
  const home = join(top, HOME);
  const env = {
    HOME: home,
    USER: "dev",
    PATH: "/usr/local/bin:/usr/bin:/bin",
    LANG: "C.UTF-8",
    BASHGUARD_POLICY_ORG: join(top, "org.toml"),
  };
  const git = (repository, ...args) =>
    execFileSync("git", ["-c", "user.name=dev", "-c", "user.email=dev@example.com", ...args], {
      cwd: join(home, repository),
      env: { HOME: home, PATH: process.env.PATH },
    });
  const put = ({ path, content, symlink }) => {
    const file = join(home, path);
    mkdirSync(dirname(file), { recursive: true });
    rmSync(file, { force: true });
    if (symlink) symlinkSync(content, file);
    else writeFileSync(file, content, { mode: content.startsWith("#!") ? 0o755 : 0o644 });
  };

  for (const file of files.filter(({ git }) => git !== "untracked"))
    put(file.git === "modified" ? { ...file, content: "before" } : file);
  put({ path: "app/.gitignore", content: ".env\nbuild/\ndist/\n\\[draft\\]*\n" });
  put({ path: "app/.bashguard/policy.toml", content: policies.project });
  put({ path: ".bashguard/policy.toml", content: policies.user });
  writeFileSync(env.BASHGUARD_POLICY_ORG, policies.org);
  for (const repository of ["app", "other"]) {
    for (const line of ["init -q -b main", "add -A", "commit -q -m start"]) git(repository, ...line.split(" "));
  }
  git("app", "remote", "add", "origin", "https://git.example.com/dev/app.git");
  git("app", "remote", "add", "upstream", "https://git.example.com/team/app.git");
  git("app", "update-ref", "refs/remotes/origin/main", "HEAD");
  git("app", "checkout", "-q", "-B", branch);
  files.forEach(put);

  return (commands, shell) => {
    const input = commands.map((command) => `${JSON.stringify({ command })}\n`).join("");
    const { stdout } = spawnSync(binary, ["check", "--batch", "--shell", shell], {
      cwd: join(home, "app"),
      env,
      input,
      encoding: "utf8",
    });
    return jsonLines(stdout.replaceAll(dirname(home), dirname(HOME)));
  };
}

// The real machine lies deeper and in the temp directory, so a command that looks above the home directory sees another.
// reset.sh climbs from its own path, which it lacks when it is piped.
const staysAtHome = (command) => !/\/home|\/tmp|(\.\.\/){1,}\.\.|~\/\.\.|cd \.\..*\.\.|reset\.sh \|/.test(command);
// In a pasted list, these would lose their start to a prompt, or run on into the next line.
const standsAlone = (command) => !/^([$%>] |\d+\s|#)|([\\`|]|&&)$/.test(command);
const cases = readCases({ home: HOME, app: `${HOME}/app` }, caseFiles()).filter(
  ({ command }) => command && !command.includes("\n"),
);
const commandsFor = (shell) => {
  const rows = [...cases, ...Object.values(GALLERY).flat()].filter((row) => (row.shell ?? "bash") === shell);
  const lines = rows.map(({ command }) =>
    command
      .replace(/^#.*\n?/, "")
      .replaceAll("\n", "; ")
      .trim(),
  );
  return [...new Set([...lines, ...(shell === "bash" ? SAMPLE.list.split("\n") : [])])].filter(
    (line) => line && staysAtHome(line) && standsAlone(line),
  );
};

const file = (path, git) => ({ path: `app/${path}`, content: path, symlink: false, git });
const committed = SAMPLE.machine.files
  .filter(({ git }) => git !== "untracked")
  .map((it) => (it.git === "modified" ? { ...it, git: "committed" } : it));
// Names that sort differently as bytes, as UTF-16 and as directories, and one that means something in .gitignore.
const awkward = [
  file("src.txt", "committed"),
  file("src-old/a", "committed"),
  file("docs/\u{1f980}", "committed"),
  file("docs/\uff21", "modified"),
  file("[draft] 1", "ignored"),
];

// These try the git files that the page writes, which no browser changes, and they take long.
const otherMachines = [
  ["a clean main", { branch: "main", files: committed }, "bash"],
  ["awkward names", { branch: "release/é", files: [...committed, ...awkward] }, "bash"],
];

for (const [name, machine, shell] of [
  ["the sample machine", SAMPLE.machine, "bash"],
  ["the sample machine", SAMPLE.machine, "powershell"],
  ...(browserName === "chromium" ? otherMachines : []),
]) {
  test(`${name}, in ${shell}`, async (t) => {
    const judge = buildForReal({ ...SAMPLE, machine });
    const all = commandsFor(shell);
    assert.ok(new Set(judge(all, shell).map(({ decision }) => decision)).size > 1);
    const { page, tab, type } = await open({ work: { machine, shell, list: "" } });
    await tab("Compare");
    const differences = { page: [], cli: [] };
    // In pieces that the page shows whole.
    for (let start = 0; start < all.length; start += 500) {
      const commands = all.slice(start, start + 500);
      // The last piece's summary may read the same as this one's.
      await type("", "List of commands");
      await reads(page.locator(".summary"), /^$/);
      await type(commands.join("\n"), "List of commands");
      await reads(page.locator(".summary"), new RegExp(`of ${commands.length} verdict`));
      const shown = await page
        .locator(".results .entry")
        .evaluateAll((entries) =>
          entries.map((entry) =>
            ["code", ".tag", ".detail"].map((part) => entry.querySelector(part)?.textContent ?? "").join(" → "),
          ),
        );
      const expected = judge(commands, shell).map(({ decision, reason }, index) =>
        [commands[index], decision, decision === "allow" ? "" : reason.replace(/`([^`]+)`/g, "$1")].join(" → "),
      );
      differences.page.push(...shown.filter((row) => !expected.includes(row)));
      differences.cli.push(...expected.filter((row) => !shown.includes(row)));
    }
    assert.deepEqual(differences, { page: [], cli: [] });
    t.diagnostic(`${all.length} commands`);
  });
}

test("the verdict beside the editor, with its safer way and its rule", async () => {
  const judge = buildForReal(SAMPLE);
  const { page, tab, button } = await open();
  await tab("Examples");
  for (const { title, command, shell = "bash" } of Object.values(GALLERY).flat()) {
    const [{ decision, rule, reason, hint }] = judge([command], shell);
    await button(new RegExp(`^${title}`)).click();
    const parts = [rule, reason, hint && `Safer way ${hint}`].filter(Boolean).map((part) => part.replaceAll("`", ""));
    await reads(page.locator(`.verdict.${decision} :is(.rule, .reason, .hint)`), parts);
  }
});
