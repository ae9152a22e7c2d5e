// Carries the model layer's one request.

/**
 * @param {import("../types/shapes.js").ModelRequest} request
 * @returns {Promise<import("../types/shapes.js").ModelReply>}
 */
export async function post({ url, headers, body, timeout_ms, max_reply_bytes }) {
  const signal = AbortSignal.timeout(Number(timeout_ms));
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: [...headers, ["Idempotency-Key", crypto.randomUUID()]],
      body,
      redirect: "manual",
      signal,
    });
    const reader = response.body?.getReader();
    const decoder = new TextDecoder();
    let [text, size] = ["", 0];
    while (reader && response.ok && size <= max_reply_bytes) {
      const { done, value } = await reader.read();
      if (done) break;
      size += value.length;
      text += decoder.decode(value, { stream: true });
    }
    await reader?.cancel();
    if (size > max_reply_bytes) return { outcome: "too-large" };
    return { outcome: "answered", status: response.status, body: text };
  } catch (error) {
    if (signal.aborted) return { outcome: "timed-out" };
    const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
    return { outcome: "failed", detail: cause instanceof Error ? cause.message : String(cause) };
  }
}
