// Carries the model layer's one request.

/**
 * @param {import("../types/shapes.js").ModelRequest} request
 * @returns {Promise<import("../types/shapes.js").ModelReply>}
 */
export async function post(request) {
  return { outcome: "failed", detail: `this build cannot reach ${request.url}` };
}
