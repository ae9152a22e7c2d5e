// Carries the model layer's one request.

/** @import { ModelReply, ModelRequest } from "../types/shapes.js" */

const TOO_MANY_REQUESTS = 429;

/**
 * @param {ModelRequest} request
 * @returns {Promise<ModelReply>}
 */
export async function post({ url, headers, body, timeout_ms, max_reply_bytes, retry_pauses_ms }) {
  const [signal, deadline] = [AbortSignal.timeout(timeout_ms), performance.now() + timeout_ms];
  /** @type {RequestInit} */
  const init = { method: "POST", headers: [...headers, ["Idempotency-Key", crypto.randomUUID()]], body, redirect: "manual", signal };
  try {
    let response = await fetch(url, init);
    for (const least of retry_pauses_ms) {
      const pause = Math.max(least, 1000 * Number(response.headers.get("retry-after")) || 0);
      if (response.status !== TOO_MANY_REQUESTS || performance.now() + pause >= deadline) break;
      await response.body?.cancel();
      await new Promise((resolve) => setTimeout(resolve, pause));
      response = await fetch(url, init);
    }
    return await read(response, max_reply_bytes);
  } catch (error) {
    if (signal.aborted) return { outcome: "timed-out" };
    const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
    return { outcome: "failed", detail: cause instanceof Error ? cause.message : String(cause) };
  }
}

/**
 * @param {Response} response
 * @param {number} maxBytes
 * @returns {Promise<ModelReply>}
 */
async function read(response, maxBytes) {
  const reader = response.body?.getReader();
  const decoder = new TextDecoder();
  let [text, size] = ["", 0];
  while (reader && size <= maxBytes) {
    const { done, value } = await reader.read();
    if (done) break;
    size += value.length;
    text += decoder.decode(value, { stream: true });
  }
  await reader?.cancel();
  return size > maxBytes ? { outcome: "too-large" } : { outcome: "answered", status: response.status, body: text };
}
