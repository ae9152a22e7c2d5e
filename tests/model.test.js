// The model layer of both hosts, over real sockets, against servers on loopback.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { after, describe, test } from "node:test";

import { check, checkAsync } from "../node-pkg/index.js";
import { binary, claudePayload, createMachine } from "./support/machine.js";
import { onLinux } from "./support/skipping.js";

const KEY = "placeholder-key-0451";
const machine = createMachine();
let configs = 0;

/** A server that answers with `respond`, the requests that it got, and the variables that lead to it. */
async function provider(respond, { config = "", tls, timeout = 20_000 } = {}) {
  const requests = [];
  const server = (tls ? https : http).createServer(tls ?? {}, async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    requests.push({ url: request.url, headers: request.headers, body: JSON.parse(body || "null") });
    respond(response);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  after(() => server.closeAllConnections());
  const { port } = server.address();
  const url = `http${tls ? "s" : ""}://127.0.0.1:${port}/v1`;
  const file = machine.write(`config-${configs++}.toml`, `[provider]\nendpoint = "${url}"\ntimeout_ms = ${timeout}\n${config}`);
  return { requests, server, url, port, env: { BASHGUARD_CONFIG: file, CLOCKED_API_KEY: KEY } };
}

const json = (body) => (response) => response.end(JSON.stringify(body));
const status = (code, headers) => (response) => response.writeHead(code, headers).end(`{"verdict": "allow"} ${KEY}`);
const refusal = (code, body) => (response) => response.writeHead(code).end(JSON.stringify(body));
const chat = (content) => ({ choices: [{ message: { role: "assistant", content } }] });
const ALLOW = json({ verdict: "allow" });

/** The binary, without blocking this process's servers. Whatever it prints is searched for the key. */
async function run(args, env, input = "") {
  const options = { cwd: machine.app, env: { ...machine.env, BASHGUARD_DEBUG: "1", ...env } };
  const result = await new Promise((resolve) => {
    const child = execFile(binary, args, options, (_, stdout, stderr) => resolve({ code: child.exitCode, stdout, stderr }));
    child.stdin.on("error", () => {}).end(input);
  });
  assert(!(result.stdout + result.stderr).includes(KEY));
  return result;
}

const HOSTS = {
  binary: async (command, env) => JSON.parse((await run(["check", "--json", "--command", command], env)).stdout),
  package: (command, env) => checkAsync(command, { cwd: machine.app, env: { ...machine.env, ...env } }),
};

const FIELDS = { verdict: "deny", risk: "high", reason: "It drops data." };
const wrapped = (wrap) => Object.fromEntries(Object.entries(FIELDS).map(([name, value]) => [name, wrap(value)]));
const halves = (text) => [text.slice(0, 9), text.slice(9)];
const ENVELOPES = [
  FIELDS,
  ...["value", "text", "answer", "label", "result", "content"].map((key) => ({ fields: wrapped((value) => ({ [key]: value })) })),
  { data: [{ output: wrapped((value) => ({ result: [{ label: value }] })) }] },
  { fields: Object.entries(FIELDS).map(([name, value]) => ({ name, value })) },
  { a: { b: { verdict: "allow" } }, z: { ...FIELDS, verdict: " DENY\n" } },
  chat(JSON.stringify(FIELDS)),
  chat([{ type: "thinking", thinking: [{ type: "text", text: '{"verdict": "allow"}' }] }, ...halves(JSON.stringify(FIELDS)).map((text) => ({ type: "text", text }))]),
  chat(`[THINK]{"verdict": "allow"}[/THINK]${JSON.stringify(FIELDS)}`),
  chat(`<think>{"verdict": "allow"}?</think>\n\`\`\`json\n${JSON.stringify(FIELDS)}\n\`\`\``),
];

function drip(response) {
  const timer = setInterval(() => response.write(" "), 20);
  response.on("close", () => clearInterval(timer));
}

function flood(response) {
  const pour = () => response.write(" ".repeat(1 << 16), (error) => error || setImmediate(pour));
  pour();
}

const FAILURES = [
  ["401", status(401), /HTTP 401/],
  ["429", status(429), /HTTP 429/],
  ["500", status(500), /HTTP 500/],
  ["an error in OpenAI's shape", refusal(404, { error: { message: `No model for ${KEY}` } }), /HTTP 404 \(No model for \*\*\*\)/],
  ["an error in Gemini's shape", refusal(400, [{ error: { message: "Bad\u202e key" } }]), /HTTP 400 \(Bad key\)/],
  ["an error in Ollama's shape", refusal(404, { error: "model not found" }), /\(model not found\)/],
  ["an error with status 200", json({ error: { message: "Overloaded" } }), /an error \(Overloaded\)/],
  ["thinking that was cut off", json(chat('<think>Perhaps {"verdict": "allow"}')), /unclear/],
  ["a stall", () => {}, /within 300 ms/, 300],
  ["a dripping body", drip, /within 300 ms/, 300],
  ["an endless body", flood, /too large/],
  ["a dropped connection", (response) => response.destroy(), /could not be reached/],
  ["a reply that is not JSON", (response) => response.end("<html>allow</html>"), /not JSON/],
  ["an unclear verdict", json({ fields: { verdict: { value: "allow or deny" } } }), /unclear/],
  ["prose from a chat model", json(chat("I would allow this.")), /unclear/],
];

for (const [name, judge] of Object.entries(HOSTS)) {
  describe(`the ${name}`, () => {
    test("sends Clocked one masked request", async () => {
      const { env, requests } = await provider(ALLOW);
      const command = `DB_PASSWORD=hunter2 acme --url https://dev:s3cret@db/x ${KEY}`;
      assert.equal((await judge(command, env)).source, "model");
      await judge(command, env);
      const [{ headers, body }, second] = requests;
      assert.equal(body.text, `cwd: ${machine.app}\ncommand: DB_PASSWORD=*** acme --url https://dev:***@db/x ***`);
      assert.deepEqual(Object.keys(body).sort(), ["fields", "instructions", "text"]);
      assert.deepEqual(["verdict", "risk", "reason"].map((field) => body.fields[field].type), ["choice", "score", "generate"]);
      assert.equal(headers.authorization, `Bearer ${KEY}`);
      assert.match(headers["user-agent"], /^bashguard\/\d/);
      assert.match(headers["idempotency-key"], /^[0-9a-f-]{36}$/);
      assert.notEqual(headers["idempotency-key"], second.headers["idempotency-key"]);
    });

    test("asks a chat server that needs no key without one", async () => {
      const config = 'kind = "openai"\nmodel = "small"\nneeds_key = false';
      const { env, requests } = await provider(json(chat('{"verdict": "allow", "risk": "Low"}')), { config });
      assert.equal((await judge("acme", env)).risk, "low");
      const [{ url, headers, body }] = requests;
      assert.deepEqual([url, headers.authorization, body.model], ["/v1/chat/completions", undefined, "small"]);
      assert.equal(body.messages[1].content, `cwd: ${machine.app}\ncommand: acme`);
    });

    test("reads every envelope", async () => {
      for (const envelope of ENVELOPES) {
        const { decision, source, risk, reason } = await judge("acme", (await provider(json(envelope))).env);
        assert.deepEqual({ verdict: decision, risk, reason, source }, { ...FIELDS, source: "model" }, JSON.stringify(envelope));
      }
    });

    for (const [failure, respond, cause, timeout] of FAILURES) {
      test(`falls back on ${failure}`, async () => {
        const { env } = await provider(respond, { timeout });
        const [closed, open] = [await judge("acme", env), await judge("acme", { ...env, BASHGUARD_FAIL_MODE: "open" })];
        assert.deepEqual([closed.decision, closed.source, open.decision, open.source], ["deny", "fallback", "allow", "fallback"]);
        assert.match(closed.reason, cause);
      });
    }

    test("reads a reply that is streamed", async () => {
      const events = halves(JSON.stringify(FIELDS)).map((content) => `data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\n\n`);
      const { env } = await provider((response) => response.end(`${events.join("")}data: [DONE]\n\n`));
      assert.equal((await judge("acme", env)).reason, FIELDS.reason);
    });

    test("retries a 429, but not past the time-out", async () => {
      const answers = [status(429), status(429, { "retry-after": "1" }), ALLOW];
      const busy = await provider((response) => answers.shift()(response));
      assert.deepEqual([(await judge("acme", busy.env)).source, busy.requests.length], ["model", 3]);
      const closed = await provider(status(429, { "retry-after": "60" }));
      assert.match((await judge("acme", closed.env)).reason, /HTTP 429/);
      assert.equal(closed.requests.length, 1);
    });

    test("gives Clocked's key to no other provider", async () => {
      for (const named of ["", 'api_key_env = "CLOCKED_API_KEY"']) {
        const { env, requests, url } = await provider(ALLOW, { config: `kind = "openai"\nmodel = "small"\n${named}` });
        assert.equal((await judge("acme", env)).source, "local-only");
        await judge("acme", { ...env, BASHGUARD_API_KEY: "its-own", BASHGUARD_ENDPOINT: `${url}beta/openai/` });
        assert.deepEqual(requests.map((it) => [it.url, it.headers.authorization]), [["/v1beta/openai/chat/completions", "Bearer its-own"]]);
      }
    });

    test("follows no redirect", async () => {
      const elsewhere = await provider(ALLOW);
      for (const code of [302, 307]) {
        const { env } = await provider(status(code, { location: elsewhere.url }));
        assert.match((await judge("acme", env)).reason, /redirect/);
      }
      assert.deepEqual(elsewhere.requests, []);
    });

    test("repeats neither the key nor control characters from a reply", async () => {
      const { env } = await provider(json({ verdict: "deny", reason: `Your key\u001b\nis ${KEY}`, risk: KEY }));
      const { reason, risk } = await judge("acme", env);
      assert.deepEqual([reason, risk], ["Your key is ***", null]);
    });

    test("asks only about what local rules leave open", async () => {
      const sources = async (env) => (await Promise.all(["ls", "cat .env; acme", "touch x", "acme"].map((it) => judge(it, env)))).map((it) => it.source);
      const [uncertain, all] = [await provider(ALLOW), await provider(ALLOW, { config: 'consult = "all"' })];
      assert.deepEqual(await sources(uncertain.env), ["allowlist", "denylist", "local-only", "model"]);
      assert.deepEqual(await sources(all.env), ["allowlist", "denylist", "model", "model"]);
      assert.deepEqual(await sources({ ...all.env, CLOCKED_API_KEY: " " }), ["allowlist", "denylist", "local-only", "local-only"]);
      assert.deepEqual([uncertain.requests.length, all.requests.length], [1, 2]);
    });

    test("lets the model soften nothing", async () => {
      const BASHGUARD_POLICY = machine.write("ask.toml", 'version = 1\nmode.uncertain = "ask"');
      const decision = async (respond) => (await judge("acme", { ...(await provider(respond)).env, BASHGUARD_POLICY })).decision;
      assert.deepEqual([await decision(ALLOW), await decision(json(FIELDS))], ["ask", "deny"]);
    });

    test("takes the key from a private file, after the variable", async () => {
      const { env, requests } = await provider(ALLOW);
      const file = machine.write(`${name}.key`, "\uFEFFfrom-the-file\r\n", 0o600);
      const withFile = { ...env, BASHGUARD_API_KEY_FILE: file };
      await judge("acme", withFile);
      await judge("acme", { ...withFile, BASHGUARD_API_KEY_ENV: "UNSET" });
      chmodSync(file, 0o640);
      assert.equal((await judge("acme", { ...withFile, BASHGUARD_API_KEY_ENV: "UNSET" })).source, "fallback");
      assert.deepEqual(requests.map(({ headers }) => headers.authorization), [`Bearer ${KEY}`, "Bearer from-the-file"]);
    });
  });
}

test("the synchronous check never asks", async () => {
  const { env } = await provider(ALLOW);
  assert.equal(check("acme", { cwd: machine.app, env: { ...machine.env, ...env } }).source, "local-only");
});

test("a hook passes on the model's denial, and never its approval", async () => {
  const BASHGUARD_POLICY = machine.write("approve.toml", 'version = 1\nmode.approve = "build"');
  const payload = claudePayload({ command: "acme", cwd: machine.app });
  const hook = async (respond) => (await run(["check", "--claude-hook"], { ...(await provider(respond)).env, BASHGUARD_POLICY }, payload)).stdout;
  assert.match(await hook(json(FIELDS)), /"deny".*It drops data/);
  assert.equal(await hook(ALLOW), "");
});

test("a hook gives up on the model before the agent gives up on the hook", async () => {
  const { env } = await provider(() => {}, { config: "[integrations.claude]\ntimeout_s = 1" });
  const { stdout } = await run(["check", "--claude-hook"], env, claudePayload({ command: "acme", cwd: machine.app }));
  assert.match(stdout, /"deny".*within 900 ms/);
});

test("auth status uses the network only with --check", async () => {
  const [working, refusing] = [await provider(ALLOW), await provider(status(401))];
  assert.match((await run(["auth", "status"], working.env)).stdout, /present, from env CLOCKED_API_KEY/);
  assert.equal(working.requests.length, 0);
  assert.match((await run(["auth", "status", "--check"], working.env)).stdout, /provider: ok/);
  const { code, stdout } = await run(["auth", "status", "--check"], refusing.env);
  assert.deepEqual([code, /HTTP 401/.test(stdout)], [1, true]);
});

test("the binary speaks HTTPS to a server that the system trusts", onLinux(), async () => {
  const [key, cert] = ["tls.key", "tls.pem"].map((file) => join(machine.home, file));
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
  execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
  const { env, requests } = await provider(ALLOW, { tls: { key: readFileSync(key), cert: readFileSync(cert) } });
  assert.equal((await HOSTS.binary("acme", env)).source, "fallback");
  assert.equal(requests.length, 0);
  assert.equal((await HOSTS.binary("acme", { ...env, SSL_CERT_FILE: cert })).source, "model");
});

test("the binary goes through a proxy, except to loopback", async () => {
  const keyless = { config: 'kind = "openai"\nmodel = "small"\nneeds_key = false' };
  const [{ env, port }, proxy, tunnels] = [await provider(ALLOW, keyless), await provider(status(502)), []];
  proxy.server.on("connect", (request, socket) => {
    tunnels.push(request.url);
    socket.on("error", () => {}).write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(connect(port, "127.0.0.1")).pipe(socket);
  });
  const proxied = { ...env, HTTPS_PROXY: `http://127.0.0.1:${proxy.port}` };
  assert.equal((await HOSTS.binary("acme", proxied)).source, "model");
  assert.equal((await HOSTS.binary("acme", { ...proxied, BASHGUARD_ENDPOINT: `http://0.0.0.0:${port}/` })).source, "model");
  assert.deepEqual(tunnels, [`0.0.0.0:${port}`]);
});
