// bashguard's plugin for OpenCode, V1 and V2. OpenCode runs unguarded past a plugin that fails to load, so this file
// imports nothing until a tool is called, and then any failure blocks the call.
//
// It never asks. V2 has a prompt, but under `--auto` it answers that itself, and a plugin cannot tell.

/** @typedef {{ decision?: "deny", reason?: string, to_person?: string, to_model?: string }} Answer */

/**
 * The parts of V1's context that are used.
 * @typedef {object} FirstContext
 * @property {string} directory
 * @property {{ tui?: { showToast(toast: { body: { message: string, variant: string } }): Promise<unknown> } }} [client]
 */

/**
 * The parts of V2's context that are used. V1 also calls `setup`, with no `tool`.
 * @typedef {object} SecondContext
 * @property {{ directory: string }} location
 * @property {{ hook?(name: string, run: (call: SecondCall) => unknown): unknown }} [tool]
 */

/** @typedef {{ tool: string, sessionID?: string, callID?: string, isProbe?: boolean }} FirstCall */
/** @typedef {{ id: string, tool: string, input: unknown, sessionID?: string, result?: Result }} SecondCall */
/** @typedef {{ content?: string | { type: string, text?: string }[] }} Result */

/**
 * @param {{ tool_name: string, tool_input: unknown, cwd: string, session_id?: string, bashguard_probe?: boolean }} payload
 * @returns {Promise<Answer>}
 */
async function judge(payload) {
  try {
    const { answerOpenCode } = await import("./opencode-hook.js");
    return JSON.parse((await answerOpenCode(payload)) || "{}");
  } catch (cause) {
    const detail = cause instanceof Error ? cause.message : String(cause);
    throw new Error(`bashguard could not verify this command: ${detail}`, { cause });
  }
}

/** The lines for the model, each of which waits until its tool has run. */
class Notes {
  /** @type {Map<string | undefined, string>} */
  #byCall = new Map();

  /**
   * Throws where the call must not run.
   * @param {string | undefined} call
   * @param {Answer} answer
   */
  heed(call, { decision, reason, to_model }) {
    if (decision === "deny") throw new Error(reason);
    if (to_model) this.#byCall.set(call, to_model);
  }

  /** @param {string | undefined} call */
  take(call) {
    const note = this.#byCall.get(call);
    this.#byCall.delete(call);
    return note;
  }
}

export default {
  id: "bashguard",

  /** @param {FirstContext} v1 */
  async server({ directory, client }) {
    const notes = new Notes();
    return {
      /** @type {(call: FirstCall, output: { args: unknown }) => Promise<void>} */
      "tool.execute.before": async ({ tool, sessionID, callID, isProbe }, { args }) => {
        const payload = { tool_name: tool, tool_input: args, cwd: directory, session_id: sessionID };
        const answer = await judge({ ...payload, bashguard_probe: isProbe });
        // With no screen there is no toast, and the call must not wait on one.
        const variant = answer.decision ? "warning" : "info";
        if (answer.to_person) client?.tui?.showToast({ body: { message: answer.to_person, variant } }).catch(() => {});
        notes.heed(callID, answer);
      },
      /** @type {(call: FirstCall, output?: { output?: string }) => Promise<void>} */
      "tool.execute.after": async ({ callID }, output) => {
        const note = notes.take(callID);
        if (note && typeof output?.output === "string") output.output += `\n${note}`;
      },
    };
  },

  /** @param {SecondContext} v2 */
  async setup(v2) {
    if (!v2.tool?.hook) return;
    const notes = new Notes();
    await v2.tool.hook("execute.before", async ({ id, tool, input, sessionID }) => {
      notes.heed(id, await judge({ tool_name: tool, tool_input: input, cwd: v2.location.directory, session_id: sessionID }));
    });
    await v2.tool.hook("execute.after", (call) => {
      const [text, content] = [notes.take(call.id), call.result?.content ?? []];
      if (!text || !call.result) return;
      call.result = { ...call.result, content: typeof content === "string" ? `${content}\n${text}` : [...content, { type: "text", text }] };
    });
  },
};
