// The real agents: their pinned packages, how each is pointed at the scripted model, and what it calls its tools.
import { arch, execPath } from "node:process";

/** Each run has a network of its own, so the port is always free. */
export const PORT = 8765;
const MODEL = `http://127.0.0.1:${PORT}`;
const KEY = "not-a-key";

const opencode = {
  id: "opencode",
  hasWorkdir: true,
  settings: [
    ".config/opencode/opencode.jsonc",
    '{\n  "$schema": "https://opencode.ai/config.json",\n  // Mine.\n  "autoupdate": false,\n}\n',
  ],
  env: {
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      model: "mock/m",
      provider: {
        mock: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: `${MODEL}/v1`, apiKey: KEY },
          models: { m: { tool_call: true } },
        },
      },
    }),
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    npm_config_offline: "true",
  },
};

// `settings` is a file of the user's own that must come through install and uninstall unchanged. `args` skip every
// prompt, so that only the guard can stop a call.
export const AGENTS = [
  {
    name: "Claude Code",
    id: "claude",
    package: `@anthropic-ai/claude-code-linux-${arch}`,
    version: "2.1.358",
    program: (folder) => [`${folder}/claude`],
    args: ["-p", "go", "--dangerously-skip-permissions"],
    env: { ANTHROPIC_BASE_URL: MODEL, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
    settings: [
      ".claude/settings.json",
      '{\n    "skipDangerousModePermissionPrompt": true,\n    "env": { "A": "b" }\n}\n',
    ],
    shell: (command) => ({ name: "Bash", input: { command } }),
    write: (file_path) => ({ name: "Write", input: { file_path, content: "x\n" } }),
  },
  {
    ...opencode,
    name: "OpenCode V1",
    package: `opencode-linux-${arch}`,
    version: "1.19.5",
    program: (folder) => [`${folder}/bin/opencode`],
    args: ["run", "--auto", "go"],
    shell: (command, workdir) => ({ name: "bash", input: { command, workdir, description: "test" } }),
    write: (filePath) => ({ name: "write", input: { filePath, content: "x\n" } }),
  },
  {
    ...opencode,
    name: "OpenCode V2",
    package: `@opencode/cli-linux-${arch}`,
    version: "2.2.5",
    program: (folder) => [`${folder}/bin/opencode`],
    args: ["run", "--standalone", "--auto", "go"],
    shell: (command, workdir) => ({ name: "shell", input: { command, workdir } }),
    write: (path) => ({ name: "write", input: { path, content: "x\n" } }),
  },
  {
    name: "Codex",
    id: "codex",
    hasWorkdir: true,
    package: "@openai/codex",
    version: "0.177.3",
    program: (folder) => [execPath, `${folder}/bin/codex.js`],
    args: [
      ...["exec", "-m", "gpt-5.5", "-c", "model_provider=mock", "-c"],
      `model_providers.mock={name="mock",base_url="${MODEL}/v1",env_key="MOCK_KEY",wire_api="responses"}`,
      ...["--dangerously-bypass-approvals-and-sandbox", "go"],
    ],
    env: { MOCK_KEY: KEY },
    settings: [".codex/hooks.json", '{\n  "hooks": {\n    "Stop": []\n  }\n}\n'],
    shell: (cmd, workdir) => ({ name: "exec_command", input: { cmd, workdir } }),
    write: (path) => ({ name: "apply_patch", input: `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch\n` }),
  },
  {
    name: "Gemini CLI",
    id: "gemini",
    package: "@google/gemini-cli",
    version: "0.72.0",
    program: (folder) => [execPath, `${folder}/bundle/gemini.js`],
    args: ["-m", "gemini-2.5-flash", "--yolo", "-p", "go"],
    env: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: MODEL, GEMINI_CLI_TRUST_WORKSPACE: "true" },
    settings: [
      ".gemini/settings.json",
      '{\n  // Mine.\n  "security": { "auth": { "selectedType": "gemini-api-key" } },\n' +
        '  "privacy": { "usageStatisticsEnabled": false }\n}\n',
    ],
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    write: (file_path) => ({ name: "write_file", input: { file_path, content: "x\n" } }),
  },
  {
    name: "Copilot CLI",
    id: "copilot",
    hasNoReplay: true,
    package: `@github/copilot-linux-${arch}`,
    version: "1.0.102",
    program: (folder) => [`${folder}/copilot`],
    args: ["-p", "go", "--yolo", "--no-auto-update"],
    env: { COPILOT_OFFLINE: "true", COPILOT_PROVIDER_BASE_URL: `${MODEL}/v1`, COPILOT_MODEL: "claude-sonnet-4.5" },
    settings: [".copilot/hooks/mine.json", '{ "version": 1, "hooks": {} }\n'],
    shell: (command) => ({ name: "bash", input: { command, description: "test" } }),
    write: (path) => ({ name: "create", input: { path, file_text: "x\n" } }),
  },
  {
    name: "Qwen Code",
    id: "qwen",
    hasNoReplay: true,
    needsRecentNode: true,
    package: "@qwen-code/qwen-code",
    version: "0.24.4",
    program: (folder) => [`${folder}/cli-entry.js`],
    args: ["--auth-type", "openai", "--yolo", "-p", "go"],
    env: { OPENAI_BASE_URL: `${MODEL}/v1`, OPENAI_API_KEY: KEY, OPENAI_MODEL: "m" },
    settings: [".qwen/settings.json", '{\n  // Mine.\n  "$version": 4,\n  "privacy": { "usageStatisticsEnabled": false }\n}\n'],
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    write: (file_path) => ({ name: "write_file", input: { file_path, content: "x\n" } }),
  },
  {
    name: "Kimi Code",
    id: "kimi",
    hasNoReplay: true,
    hasWorkdir: true,
    hearsOnlyDenials: true,
    needsRecentNode: true,
    package: "@moonshot-ai/kimi-code",
    version: "2.1.0",
    program: (folder) => [`${folder}/dist/main.mjs`],
    args: ["-p", "go"],
    env: {
      KIMI_MODEL_NAME: "m",
      KIMI_MODEL_API_KEY: KEY,
      KIMI_MODEL_PROVIDER_TYPE: "openai",
      KIMI_MODEL_BASE_URL: `${MODEL}/v1`,
    },
    settings: [".kimi-code/config.toml", '# Mine.\ntelemetry = false\n\n[[hooks]]\nevent = "Stop"\ncommand = "true"\n'],
    shell: (command, cwd) => ({ name: "Bash", input: { command, cwd } }),
    write: (path) => ({ name: "Write", input: { path, content: "x\n" } }),
  },
  {
    name: "Pi",
    id: "pi",
    hasNoReplay: true,
    needsRecentNode: true,
    package: "@earendil-works/pi-coding-agent",
    version: "1.11.0",
    program: (folder) => [`${folder}/dist/bundle/cli.js`],
    args: ["--provider", "mock", "--model", "m", "-p", "go"],
    env: { PI_OFFLINE: "1" },
    settings: [
      ".pi/agent/models.json",
      JSON.stringify({
        providers: { mock: { baseUrl: `${MODEL}/v1`, api: "openai-completions", apiKey: KEY, models: [{ id: "m" }] } },
      }),
    ],
    shell: (command) => ({ name: "bash", input: { command } }),
    write: (path) => ({ name: "write", input: { path, content: "x\n" } }),
  },
];
