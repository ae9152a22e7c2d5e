// Generated from core's types by scripts/generate.

export type Agent = "claude" | "opencode" | "codex" | "gemini" | "cursor" | "copilot";

export type Analysis = {
/**
 * The worst of its commands.
 */
class: Class,
/**
 * We cannot see all of what runs.
 */
unknown: boolean,
/**
 * The programs that the table lacks, in order.
 */
unrecognised: Array<string>,
/**
 * Why a rule of the floor objects. It is reported even where an exception lifts that rule.
 */
hard_deny: string | null, needs_network: boolean,
/**
 * It installs software outside the workspace.
 */
installs: boolean, reasons: Array<string>, summary: string,
/**
 * In the order of evaluation.
 */
commands: Array<CommandAnalysis>, };

/**
 * Each level approves all that those before it do.
 */
export type Approve = "off" | "read-only" | "build";

/**
 * One entry of the registry. Policies name rules by id, so an id stays valid for good.
 */
export type BuiltInRule = { id: string, category: string,
/**
 * What it stops and why, in a sentence.
 */
reason: string,
/**
 * Fires on the sample machine: a project at `~/app` with an edit in `src/main.py` and an untracked `notes.txt`.
 */
example: string,
/**
 * Looks alike, and passes there.
 */
near_miss: string,
/**
 * Only an exception that names it lifts it.
 */
floor: boolean, };

/**
 * From the least to the most that a command can do.
 */
export type Class = "safe-read" | "mutating" | "network" | "destructive" | "privilege";

export type CommandAnalysis = { argv: Array<string>, env: { [key in string]: string }, class: Class, reason: string,
/**
 * Some word is not fully known, or is a glob.
 */
dynamic: boolean,
/**
 * `argv` with wrappers peeled.
 */
program: Array<string>,
/**
 * What a saved rule would name: the program and its first subcommand.
 */
prefix: Array<string>, unrecognised: boolean,
/**
 * Absolute paths on this machine. A glob is followed by the files that it matches.
 */
reads: Array<string>, writes: Array<string>, deletes: Array<string>, network: boolean, installs: boolean,
/**
 * Start and end, as byte offsets into the command's UTF-8.
 */
span: [number, number],
/**
 * The directories that it may run in.
 */
cwd: Array<string>, };

/**
 * From the mildest to the strictest.
 */
export type Decision = "allow" | "ask" | "deny";

/**
 * One of a rule's own examples, tried against that rule alone.
 */
export type Example = { rule: string, source: PolicyScope, path: string, line: number, command: string,
/**
 * False for a counter-example.
 */
should_match: boolean, passed: boolean, };

export type ExplainedCommand = {
/**
 * The program and its arguments as they were worked out, quoted for a shell.
 */
text: string,
/**
 * The programs that were peeled off it, outermost first.
 */
wrappers: Array<string>, class: Class, unrecognised: boolean,
/**
 * How many commands enclose it.
 */
depth: number,
/**
 * The script or recipe file that it stands in.
 */
file: string | null, span: [number, number], effects: Array<ExplainedEffect>, };

export type ExplainedEffect = {
/**
 * "deletes /home/dev/other recursively".
 */
text: string, class: Class, span: [number, number], };

export type ExplainedValue = { name: string, value: string, };

/**
 * Spans are byte offsets into the command's UTF-8.
 */
export type Explanation = { verdict: Verdict,
/**
 * The word that the deciding rule points at.
 */
cause: [number, number] | null,
/**
 * Variables in the order of their assignment. One that may hold several values stands once for each.
 */
values: Array<ExplainedValue>, commands: Array<ExplainedCommand>, };

export type Flags = { immutable: boolean, disable_escape_hatch: boolean, require_key: boolean, };

/**
 * A part of a file that has no effect.
 */
export type Ignored = { source: PolicyScope, path: string, line: number,
/**
 * `rule.ID`, `workspace.roots` and so on.
 */
what: string, why: string, };

/**
 * A mistake in a config or policy file. It is for the user's eyes, never an agent's.
 */
export type Mistake = {
/**
 * The file, or else the variable.
 */
file: string,
/**
 * From 1, or 0 where the mistake has no place.
 */
line: number,
/**
 * In characters, from 1.
 */
column: number, message: string, };

export type Mode = { uncertain: Uncertain, confined: boolean, approve: Approve, };

/**
 * What came of a [`Request`].
 */
export type ModelReply = { "outcome": "answered", status: number, body: string, } | { "outcome": "timed-out" } | { "outcome": "too-large" } | { "outcome": "failed", detail: string, };

/**
 * One `POST` for the host to make. It must follow no redirect, and add an `Idempotency-Key` that is fresh.
 */
export type ModelRequest = { url: string,
/**
 * They hold the key.
 */
headers: Array<[string, string]>, body: string,
/**
 * For the whole exchange.
 */
timeout_ms: number, max_reply_bytes: number, };

/**
 * What the policy files alone say about a call. Built-in rules may still object.
 */
export type PolicyMatch = { matched: boolean, decision: Decision | null, rule: string | null, source: PolicyScope | null, reason: string | null, };

export type PolicyReport = { flags: Flags, sources: Array<PolicySource>,
/**
 * The project root, which relative paths start from.
 */
root: string,
/**
 * In order, those that are ignored too.
 */
rules: Array<RuleReport>, mode: Mode, builtin: { [key in string]: Softened },
/**
 * By key of `[workspace]`, as written.
 */
workspace: { [key in string]: Array<string> }, programs: Array<string>, ignored: Array<Ignored>,
/**
 * While there is one, every call is denied.
 */
mistakes: Array<Mistake>, };

export type PolicyScope = "org" | "explicit" | "user" | "project";

export type PolicySource = { source: PolicyScope, path: string, exists: boolean, };

/**
 * Conditions on what a command does. All that are given must hold.
 */
export type RuleEffects = { class: Array<Class>, reads: Array<string>, writes: Array<string>, deletes: Array<string>, network: boolean | null, host: Array<string>, installs: boolean | null, branch: Array<string>, };

export type RuleReport = { id: string, action: Decision, source: PolicyScope, path: string, line: number, reason: string, match: string | null, contains: string | null, prefix: Array<string> | null, cwd: string | null, effects: RuleEffects | null, overrides: Array<string>,
/**
 * Why it does not count, where it does not.
 */
ignored: string | null, };

/**
 * The language that a command is written in.
 */
export type Shell = "bash" | "sh" | "zsh" | "powershell" | "cmd";

/**
 * What `[builtin]` makes of a rule.
 */
export type Softened = "ask" | "off";

/**
 * What decided.
 */
export type Source = "denylist" | "allowlist" | "policy" | "model" | "local-only" | "fallback" | "disabled";

export type Uncertain = "pass" | "ask" | "deny";

export type Verdict = { decision: Decision, source: Source, reason: string,
/**
 * From the model only: `low`, `medium`, `high` or `critical`.
 */
risk: string | null,
/**
 * Left at 0 for the host to fill in, since there is no clock here.
 */
latency_ms: number,
/**
 * The id of the built-in or policy rule that decided.
 */
rule: string | null,
/**
 * A safer way, or else to ask the user.
 */
hint: string | null, };
