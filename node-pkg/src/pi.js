// bashguard's extension for Pi. It imports nothing until a tool is called, and then any failure blocks the call.

/** @typedef {{ decision?: "deny", reason?: string, to_person?: string, to_model?: string }} Answer */

/**
 * The parts of Pi's events and context that are used.
 * @typedef {object} ToolEvent
 * @property {string} toolName
 * @property {string} [toolCallId]
 * @property {Record<string, unknown>} input
 * @property {{ type: string, text?: string }[]} [content]
 * @property {boolean} [isProbe]
 *
 * @typedef {object} Context
 * @property {string} cwd
 * @property {{ getSessionId(): string }} [sessionManager]
 * @property {{ notify(message: string, level: string): void }} [ui]
 */

/**
 * @param {ToolEvent} call
 * @param {Context} context
 * @returns {Promise<Answer>}
 */
async function judge({ toolName, input, isProbe }, { cwd, sessionManager }) {
  try {
    const { answerOpenCode: answer } = await import("./opencode-hook.js");
    const inputs = typeof input.path === "string" ? (await readings(input.path)).map((path) => ({ ...input, path })) : [input];
    /** @type {Answer} */
    let passed = {};
    for (const tool_input of inputs) {
      const payload = { tool_name: toolName, tool_input, cwd, session_id: sessionManager?.getSessionId(), bashguard_probe: isProbe };
      /** @type {Answer} */
      const found = JSON.parse((await answer(payload, "pi")) || "{}");
      if (found.decision) return found;
      passed = { ...found, ...passed };
    }
    return passed;
  } catch (cause) {
    const detail = cause instanceof Error ? cause.message : String(cause);
    return { decision: "deny", reason: `bashguard could not verify this command: ${detail}` };
  }
}

/**
 * What a path may mean to Pi, which takes a file's URL too. Depending on its version and the tool, it may drop an `@`
 * in front and make every kind of space a plain one.
 * @param {string} path
 */
async function readings(path) {
  const { fileURLToPath } = await import("node:url");
  const plain = path.replace(/^@/, "").replace(/[\u00A0\u2000-\u200A\u202F\u205F\u3000]/g, " ");
  return [...new Set([path, plain])].map((it) => (it.startsWith("file://") ? fileURLToPath(it) : it));
}

/** @param {{ on(event: string, handle: (call: ToolEvent, context: Context) => unknown): unknown }} pi */
export default function bashguard(pi) {
  /** @type {Map<string | undefined, string>} The lines for the model, each of which waits until its tool has run. */
  const notes = new Map();

  pi.on("tool_call", async (call, context) => {
    const { decision, reason, to_person, to_model } = await judge(call, context);
    if (to_person) context.ui?.notify(to_person, decision ? "warning" : "info");
    if (to_model) notes.set(call.toolCallId, to_model);
    return decision === "deny" ? { block: true, reason } : undefined;
  });

  pi.on("tool_result", ({ toolCallId, content = [] }) => {
    const text = notes.get(toolCallId);
    notes.delete(toolCallId);
    return text ? { content: [...content, { type: "text", text }] } : undefined;
  });
}
