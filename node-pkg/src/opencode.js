// bashguard's plugin for OpenCode, V1 and V2. OpenCode runs unguarded past a plugin that fails to load, so this file
// imports nothing until a tool is called, and then any failure blocks the call.

/** @typedef {{ decision: "deny" | "ask", reason: string }} Objection */

/**
 * The parts of V2's context that are used. V1 also calls `setup`, with no `tool`.
 * @typedef {object} Context
 * @property {{ directory: string }} location
 * @property {{ hook?(name: string, run: (call: ToolCall) => unknown): unknown }} [tool]
 * @property {{ hook(name: string, run: (check: PermissionCheck) => unknown): unknown }} permission
 */

/** @typedef {{ id: string, tool: string, input: unknown }} ToolCall */
/** @typedef {{ effect: string, message?: string, source?: { id?: string } }} PermissionCheck */

/**
 * Throws where the call must not run. Returns the question for the user, where there is one.
 * @param {{ tool_name: string, tool_input: unknown, cwd: string, can_ask?: boolean }} payload
 * @returns {Promise<string | undefined>}
 */
async function judge(payload) {
  /** @type {Objection | undefined} */
  let objection;
  try {
    const { answerOpenCode } = await import("./opencode-hook.js");
    const answer = await answerOpenCode(payload);
    if (answer) objection = JSON.parse(answer);
  } catch (cause) {
    const detail = cause instanceof Error ? cause.message : String(cause);
    throw new Error(`bashguard could not verify this command: ${detail}`, { cause });
  }
  if (objection?.decision === "deny") throw new Error(objection.reason);
  return objection?.reason;
}

export default {
  id: "bashguard",

  /** @param {{ directory: string }} v1 */
  async server({ directory }) {
    return {
      /** @type {(call: { tool: string }, output: { args: unknown }) => Promise<void>} */
      "tool.execute.before": async ({ tool }, { args }) => {
        await judge({ tool_name: tool, tool_input: args, cwd: directory });
      },
    };
  },

  /** @param {Context} v2 */
  async setup(v2) {
    if (!v2.tool?.hook) return;
    /** @type {Map<string | undefined, string>} */
    const questions = new Map();
    await v2.tool.hook("execute.before", async ({ id, tool, input }) => {
      const question = await judge({ tool_name: tool, tool_input: input, cwd: v2.location.directory, can_ask: true });
      if (question) questions.set(id, question);
    });
    await v2.permission.hook("evaluate", (check) => {
      const message = questions.get(check.source?.id);
      if (message && check.effect === "allow") Object.assign(check, { effect: "ask", message });
    });
    await v2.tool.hook("execute.after", ({ id }) => void questions.delete(id));
  },
};
