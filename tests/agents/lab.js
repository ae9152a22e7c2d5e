// A scratch machine for one agent: an empty environment, a home of its own, no network but loopback, no privileges.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

const NOBODY = 65534;
const UNSHARE = ["--net", "--pid", "--fork", "--kill-child", "--mount-proc"];
const PATH = `${dirname(process.execPath)}:/usr/sbin:/usr/bin:/sbin:/bin`;
const ISOLATED = fileURLToPath(new URL("isolated.js", import.meta.url));
// Not under a home directory, which the unprivileged user could not enter.
const CACHE = process.env.BASHGUARD_AGENTS_CACHE ?? "/var/tmp/bashguard-agents";

/** Why agents cannot be run here, or false. */
export function unavailable() {
  const run = (argv, options) =>
    spawnSync(argv[0], argv.slice(1), { env: { PATH }, cwd: "/", ...options }).status === 0;
  if (!run(["unshare", ...UNSHARE, "ip", "link"]))
    return "namespaces are not available (they need Linux, root, unshare and ip)";
  return (
    !run([process.execPath, "--version"], { uid: NOBODY, gid: NOBODY }) && "an unprivileged user cannot run this Node"
  );
}

/** The folder of an agent's or a server's package, which is fetched on first use. */
export function fetched(agent) {
  const prefix = join(CACHE, `${agent.id}-${agent.version}`);
  if (!fs.existsSync(join(prefix, "package-lock.json"))) {
    const quiet = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
    execFileSync("npm", ["install", ...quiet, "--prefix", prefix, `${agent.package}@${agent.version}`]);
    execFileSync("chmod", ["-R", "a+rX", CACHE]);
  }
  return join(prefix, "node_modules", agent.package);
}

/** A Node for an agent that needs version 22: this one, or else conda-forge's, which is fetched on first use. */
function recentNode() {
  if (Number.parseInt(process.versions.node) > 22) return process.execPath;
  const prefix = join(CACHE, "nodejs-22");
  if (!fs.existsSync(join(prefix, "bin/node"))) {
    const options = ["--yes", "--quiet", "--always-copy", "--channel", "conda-forge"];
    execFileSync("micromamba", ["create", ...options, "--prefix", prefix, "nodejs=22"]);
    execFileSync("chmod", ["-R", "a+rX", prefix]);
  }
  return join(prefix, "bin/node");
}

export class Lab {
  constructor(agent) {
    this.agent = agent;
    // TMPDIR may be closed to the unprivileged user.
    this.home = fs.mkdtempSync("/tmp/bashguard-agent-");
    this.app = join(this.home, "app");
    this.write("tmp/.keep", "");
    this.write(...agent.settings);
    const program = [...(agent.needsRecentNode ? [recentNode()] : []), ...agent.program(fetched(agent))];
    this.write(`bin/${agent.id}`, `#!/bin/sh\nexec '${program.join("' '")}' "$@"\n`, 0o755);
    execFileSync("git", ["init", "--quiet", this.app], { env: { PATH } });
  }

  write(path, content, mode) {
    fs.mkdirSync(dirname(join(this.home, path)), { recursive: true });
    fs.writeFileSync(join(this.home, path), content, { mode });
  }

  read(path) {
    return fs.readFileSync(join(this.home, path), "utf8");
  }

  has(path) {
    return fs.existsSync(join(this.home, path));
  }

  /** Runs a command in the project, while the model plays `script`. */
  run(argv, script = []) {
    const { home, app } = this;
    execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, home]);
    const env = { HOME: home, PWD: app, TMPDIR: `${home}/tmp`, PATH: `${home}/bin:${PATH}`, SHELL: "/bin/bash" };
    const options = { cwd: app, uid: NOBODY, gid: NOBODY, env: { ...env, ...this.agent.env }, timeout: 180_000 };
    const isolated = [...UNSHARE, process.execPath, ISOLATED, JSON.stringify({ argv, options, script })];
    return JSON.parse(execFileSync("unshare", isolated, { env: { PATH }, encoding: "utf8", maxBuffer: Infinity }));
  }

  /** Has the agent make each of these tool calls. */
  drive(script, args = this.agent.args) {
    return this.run([this.agent.id, ...args], script);
  }

  /** Does what `/hooks` does in Codex. No other agent needs it. */
  trustHook() {
    if (this.agent.id !== "codex") return;
    const requests = [
      { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } },
      { id: 2, method: "hooks/list", params: { cwds: [this.app] } },
    ];
    const serve = `coproc codex app-server; printf '%s\\n' "$@" >&"\${COPROC[1]}"; grep -m1 '^{"id":2' <&"\${COPROC[0]}"`;
    const { stdout } = this.run(["bash", "-c", serve, "bash", ...requests.map((request) => JSON.stringify(request))]);
    const [{ key, currentHash }] = JSON.parse(stdout).result.data[0].hooks;
    this.write(".codex/config.toml", `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
  }

  /** Runs a script of the test's own in the project, and gives its output. */
  sh(script) {
    const { status, stdout, stderr } = this.run(["sh", "-ec", script]);
    if (status !== 0) throw new Error(`${script}\n${stdout}${stderr}`);
    return stdout;
  }

  remove() {
    fs.rmSync(this.home, { recursive: true });
  }
}
