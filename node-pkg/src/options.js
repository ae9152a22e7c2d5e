// A misspelt option would have a call judged in the wrong place or under the wrong policy, so it is refused.

// One list serves every function, since callers share one object among them.
const OPTIONS = ["cwd", "root", "shell", "policy", "policyText", "env", "workspace", "read", "agent", "save"];
const WORKSPACE = ["resolve", "isSecret", "isProtected", "isTracked", "home", "roots", "protectedBranches"];

/** @param {import("../types/api.js").Options} options */
export function checkOptions(options) {
  if (typeof options !== "object" || options === null) {
    throw new TypeError(`bashguard: the options must be an object, not ${options === null ? "null" : typeof options}`);
  }
  requireKnown(options, OPTIONS, "option");
  // An instance of a class may keep fields of its own.
  const { workspace } = options;
  if (workspace && Object.getPrototypeOf(workspace) === Object.prototype) requireKnown(workspace, WORKSPACE, "workspace key");
}

/**
 * @param {object} given
 * @param {string[]} known
 * @param {string} noun
 */
function requireKnown(given, known, noun) {
  const unknown = Object.keys(given).find((name) => !known.includes(name));
  if (unknown !== undefined) throw new TypeError(`bashguard: unknown ${noun} ${JSON.stringify(unknown)}; use ${known.join(", ")}`);
}
