// A scripted model on loopback, in the four dialects that the agents speak. Each request that offers tools is
// answered with the next call of the script, and every other with plain text.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const list = (value) => (Array.isArray(value) ? value : []);
const typed = (type, rest) => ({ type, ...rest });

// `results` lists the tool results in a request, oldest first. `events` streams a call, or text where there is none.
const DIALECTS = {
  "/messages": {
    offersTools: (request) => list(request.tools).length > 0,
    results: (request) => request.messages.flatMap((m) => list(m.content)).filter((p) => p.type === "tool_result"),
    events: (call, id) => [
      typed("message_start", { message: typed("message", { id, role: "assistant", content: [], usage: TOKENS }) }),
      typed("content_block_start", {
        index: 0,
        content_block: call ? typed("tool_use", { id, name: call.name, input: {} }) : typed("text", { text: "" }),
      }),
      typed("content_block_delta", {
        index: 0,
        delta: call
          ? typed("input_json_delta", { partial_json: JSON.stringify(call.input) })
          : typed("text_delta", { text: "done" }),
      }),
      typed("content_block_stop", { index: 0 }),
      typed("message_delta", { delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage: TOKENS }),
      typed("message_stop"),
    ],
  },
  "/chat/completions": {
    offersTools: (request) => list(request.tools).length > 0,
    results: (request) => request.messages.filter((message) => message.role === "tool"),
    events(call, id) {
      const invoked = call && { name: call.name, arguments: JSON.stringify(call.input) };
      const said = call
        ? { tool_calls: [typed("function", { index: 0, id, function: invoked })] }
        : { content: "done" };
      return [
        { id, choices: [{ index: 0, delta: { role: "assistant", ...said } }] },
        { id, choices: [{ index: 0, delta: {}, finish_reason: call ? "tool_calls" : "stop" }] },
        "[DONE]",
      ];
    },
  },
  "/responses": {
    offersTools: (request) => [request, ...list(request.input)].some((part) => list(part.tools).length > 0),
    results: (request) => list(request.input).filter((item) => item.type?.endsWith("_call_output")),
    events(call, id) {
      let item = typed("message", { role: "assistant", content: [typed("output_text", { text: "done" })] });
      if (typeof call?.input === "string") item = typed("custom_tool_call", { call_id: id, name: call.name, input: call.input });
      else if (call)
        item = typed("function_call", { call_id: id, name: call.name, arguments: JSON.stringify(call.input) });
      return [
        typed("response.created", { response: { id } }),
        typed("response.output_item.done", { output_index: 0, item }),
        typed("response.completed", { response: { id, usage: { ...TOKENS, total_tokens: 2 } } }),
      ];
    },
  },
  ":streamGenerateContent": {
    offersTools: (request) => list(request.tools).some((tool) => list(tool.functionDeclarations).length > 0),
    results: (request) => request.contents.flatMap((turn) => list(turn.parts)).filter((part) => part.functionResponse),
    events(call, id) {
      const part = call ? { functionCall: { id, name: call.name, args: call.input } } : { text: "done" };
      return [{ candidates: [{ finishReason: "STOP", content: { role: "model", parts: [part] } }] }];
    },
  },
};
const TOKENS = { input_tokens: 1, output_tokens: 1 };

/**
 * Serves `script` on `port`. What it returns fills with what the model is `told` of each call, and all that it has
 * `heard` by its last turn. A step that is null ends the model's turn, and one with `afterPerson` waits while a person
 * runs that command in another terminal.
 */
export async function startModel(port, script, runAsPerson) {
  const record = { told: [], heard: "" };
  let next = 0;
  let served = 0;
  const server = createServer(async (request, response) => {
    const [, dialect] = Object.entries(DIALECTS).find(([end]) => request.url.split("?")[0].endsWith(end)) ?? [];
    const body = await json(request).catch(() => undefined);
    if (!dialect || !body) return response.writeHead(404).end("{}");
    dialect.results(body).forEach((result, index) => (record.told[index] ??= JSON.stringify(result)));
    if (dialect.offersTools(body)) record.heard = JSON.stringify(body);
    const call = dialect.offersTools(body) ? script[next++] : undefined;
    if (call?.afterPerson) runAsPerson(call.afterPerson);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of dialect.events(call, `call_${served++}`)) {
      if (event.type) response.write(`event: ${event.type}\n`);
      response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return record;
}
