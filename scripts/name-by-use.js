// Names the module's functions in the order in which typical hook calls first run them, so that wasm-opt can sort
// them together. A new process then touches far fewer pages of code.
//
//   node scripts/name-by-use.js MODULE.wasm    changes the file in place

import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const TYPICAL = [
  "ls -la src",
  "git status --short && git log --oneline -5",
  'cd /home/dev/app && grep -rn "main" src --include="*.py" 2>/dev/null | head -20',
  "cat README.md; sed -n '1,20p' src/main.py | wc -l",
  "cargo test --lib 2>&1 | tail -30",
  'find . -name "*.rs" -not -path "./target/*" | sort',
  "git diff HEAD~1 -- src; gh pr view 12 --json title --jq .title",
  "npm run build > /tmp/build.log || echo failed",
  "git add -A && git commit -m \"$(cat <<'EOF'\nFix it\nEOF\n)\" && git push",
  'mkdir -p out && for f in src/*; do [ -f "$f" ] && cp "$f" out/; done; rm -rf out',
];

const POLICY = Buffer.from(String.raw`version = 1
[[rule]]
id = "by-regex"
action = "deny"
match = '(?i)\b(git|ssh)\s+.*--profile[= ]prod-[a-z0-9]{2,8}(:\d+)?'
reason = "Production is off limits."
[[rule]]
id = "by-prefix"
action = "ask"
prefix = ["npm", "publish"]
reason = "A release cannot be taken back."
`);

const [file, isTraced] = process.argv.slice(2);

/** Judges the commands as the binary would, on a machine that has only directories, and then also a policy. */
function judgeTypical() {
  const module = new WebAssembly.Module(readFileSync(file));
  /** @type {(at: number, length: number) => Buffer} */
  const bytes = (at, length) => Buffer.from(exports.memory.buffer, at, length);
  const [STAT, READ, MISSING] = [1, 3, -1];
  const DIRECTORY = Buffer.from(new BigInt64Array([1n, 0n, 0n, 0n, 0n]).buffer);
  /** @type {Buffer | undefined} */
  let answer;
  let hasPolicy = false;
  /** @type {Record<string, (...args: number[]) => unknown>} */
  const host = {
    native_call(operation, at, length) {
      const name = bytes(at, length).toString();
      const isPolicy = hasPolicy && operation === READ && name.endsWith("app/.bashguard/policy.toml");
      answer = isPolicy ? POLICY : operation === STAT && !name.includes(".") ? DIRECTORY : undefined;
      return answer?.length ?? MISSING;
    },
    native_answer: (to) => answer?.copy(bytes(to, answer.length)),
  };
  /** @type {Record<string, WebAssembly.ModuleImports>} */
  const imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    (imports[from] ??= {})[name] = host[name.split("_").slice(3, 5).join("_")] ?? (() => {});
  }
  /** @type {any} */
  const exports = new WebAssembly.Instance(module, imports).exports;
  const cwd = "/home/dev/app";
  const envelope = JSON.stringify({ scope: { cwd, root: null, online: true }, request: { hook: { agent: "claude" } } });
  for (const [index, command] of [...TYPICAL, ...TYPICAL].entries()) {
    hasPolicy = index >= TYPICAL.length;
    const request = envelope + JSON.stringify({ hook_event_name: "PreToolUse", cwd, tool_name: "Bash", tool_input: { command } });
    bytes(exports.native_buffer(request.length), request.length).write(request);
    exports.native_respond(envelope.length);
  }
}

/** @type {(value: number) => number[]} */
const leb = (value) => (value < 128 ? [value] : [(value % 128) + 128, ...leb(value >> 7)]);
/** @type {(content: Iterable<number>) => number[]} */
const sized = (content) => [...leb([...content].length), ...content];

if (isTraced) {
  judgeTypical();
} else {
  // V8 compiles a function at its first call, and can say so.
  const flags = ["--wasm-lazy-compilation", "--trace-wasm-compilation-times"];
  const trace = execFileSync(process.execPath, [...flags, fileURLToPath(import.meta.url), file, "traced"], { encoding: "utf8" });
  const used = [...trace.matchAll(/#(\d+) using Liftoff/g)].map(([, index], rank) => [Number(index), rank]);
  // `!` sorts before the digits that stand for a function with no name.
  const names = used.sort(([a], [b]) => a - b).flatMap(([index, rank]) => [...leb(index), ...sized(Buffer.from(`!${1e5 + rank}`))]);
  appendFileSync(file, Buffer.from([0, ...sized([...sized(Buffer.from("name")), 1, ...sized([...leb(used.length), ...names])])]));
}
