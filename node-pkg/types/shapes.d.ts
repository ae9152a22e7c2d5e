// Generated from core's types by scripts/generate.

export type Agent = "claude" | "opencode" | "codex" | "gemini" | "cursor" | "copilot" | "qwen" | "kimi" | "pi" | "vscode";

/**
 * What `allow` did or, in a dry run, would do.
 */
export type AllowReport = { stop: ListedEntry,
/**
 * Unless it was allowed for always.
 */
yes: ListedYes | null,
/**
 * Where it was.
 */
policy: PolicyAddition | null, };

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
 * Whether a hook would skip the agent's prompt, where the agent lets it. It is for a person's eyes.
 */
export type Approval = { approved: boolean,
/**
 * What approves it, or what stands in the way.
 */
reason: string, };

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
reads: Array<string>, writes: Array<string>, deletes: Array<string>, network: boolean,
/**
 * The hosts that it would reach, where it names any. A program's own default service is not among them.
 */
hosts?: Array<string>,
/**
 * The kube context, cloud profile, workspace and the like that it would use, where there is one.
 */
contexts?: Array<string>, installs: boolean,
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

export type EntryKind = "stop" | "copy";

/**
 * One example, tried against its rule or its program's entry alone.
 */
export type Example = {
/**
 * The rule's id, or `programs.NAME`.
 */
rule: string, source: PolicyScope, path: string, line: number, command: string,
/**
 * False for a counter-example.
 */
should_match: boolean, passed: boolean,
/**
 * For a program's example, the effects that it lists and those that were found.
 */
effects?: [string, string], };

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

export type ExplainedCopies = { files: Array<ExplainedFile>,
/**
 * Branches and stashes, in words.
 */
refs: Array<string>,
/**
 * Something would be left out.
 */
partial: boolean,
/**
 * Why a hook would stop the call for want of a copy, if it would.
 */
shortfall: string | null, };

export type ExplainedEffect = {
/**
 * "deletes /home/dev/other recursively".
 */
text: string, class: Class, span: [number, number], };

export type ExplainedFile = { path: string, threat: Threat, };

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
values: Array<ExplainedValue>, commands: Array<ExplainedCommand>,
/**
 * What a hook would copy before the call ran, where there is anything. For a denial, that is what is at stake.
 */
copies: ExplainedCopies | null, };

/**
 * An org's locks.
 */
export type Flags = { immutable: boolean, disable_escape_hatch: boolean, require_key: boolean, require_copies: boolean, user_may_allow: boolean, };

/**
 * A part of a file that has no effect.
 */
export type Ignored = { source: PolicyScope, path: string, line: number,
/**
 * `rule.ID`, `workspace.roots` and so on.
 */
what: string, why: string, };

export type ListedCopy = { occasion: Occasion,
/**
 * Some of what was at risk did not fit, or could not be read.
 */
partial: boolean, count: number, bytes: number,
/**
 * Branches and stashes, in words.
 */
refs: Array<string>,
/**
 * Only where the one entry was asked for.
 */
files: Array<ListedFile> | null, };

/**
 * One stop or one copy.
 */
export type ListedEntry = { number: number, kind: EntryKind,
/**
 * In UTC, as RFC 3339 writes it.
 */
time: string, project: string, agent: string | null, conversation: string | null,
/**
 * The command, or what was done to which files, with secrets masked.
 */
call: string, stop: ListedStop | null, copy: ListedCopy | null, };

export type ListedFile = {
/**
 * That of a directory ends in `/`.
 */
path: string, today: Today,
/**
 * A unified diff from the copy to today's file, with secrets masked.
 */
diff: string | null,
/**
 * Why a file that differs has no diff, or was not restored.
 */
note: string | null, };

export type ListedStop = { rule: string, reason: string,
/**
 * The rules of the floor among those that objected.
 */
floor: Array<string>,
/**
 * An org's policy lets nobody overrule it.
 */
locked: boolean, };

/**
 * A yes that stands.
 */
export type ListedYes = {
/**
 * The number of the stop.
 */
number: number, project: string, conversation: string | null,
/**
 * The call that may still run once.
 */
call: string | null,
/**
 * What else may be done in that conversation, in words.
 */
places: Array<string>, until: string, };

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
 * What came of a [`ModelRequest`].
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
timeout_ms: number, max_reply_bytes: number,
/**
 * The pause before each retry after HTTP 429, or the server's `Retry-After` where that is longer. A retry that
 * could not start within the time-out is not made.
 */
retry_pauses_ms: Array<number>, };

export type Occasion = "loss" | "precaution" | "undo";

export type PolicyAddition = { file: string, text: string, };

/**
 * What the policy files alone say about a call. Built-in rules may still object.
 */
export type PolicyMatch = { matched: boolean, decision: Decision | null, rule: string | null, source: PolicyScope | null, reason: string | null,
/**
 * As in a verdict.
 */
approval?: Approval,
/**
 * The call's verdict, where that is not what the policy alone decides.
 */
verdict?: Verdict, };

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
 * By key of `[workspace]`, with those of this project's `[[project]]`.
 */
workspace: { [key in string]: Array<string> }, programs: Array<string>,
/**
 * Globs for the MCP tools that are taught.
 */
tools: Array<string>, ignored: Array<Ignored>,
/**
 * While there is one, every call is denied.
 */
mistakes: Array<Mistake>, };

export type PolicyScope = "org" | "explicit" | "user" | "project";

export type PolicySource = { source: PolicyScope, path: string, exists: boolean, };

/**
 * What a rule does with a command that it matches.
 */
export type RuleAction = "approve" | "allow" | "ask" | "deny";

/**
 * Conditions on what a command does. All that are given must hold.
 */
export type RuleEffects = { class: Array<Class>, reads: Array<string>, writes: Array<string>, deletes: Array<string>, network: boolean | null, host: Array<string>, context: Array<string>, installs: boolean | null, branch: Array<string>, };

export type RuleReport = { id: string, action: RuleAction, source: PolicyScope, path: string, line: number, reason: string, match: string | null, contains: string | null, prefix: Array<string> | null, command: string | null, cwd: string | null, project: Array<string>, tool: Array<string>, effects: RuleEffects | null, overrides: Array<string>, lifts: Array<string>,
/**
 * The rule's `path`.
 */
lifts_at: Array<string>,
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
export type Source = "denylist" | "allowlist" | "policy" | "model" | "local-only" | "fallback" | "disabled" | "person";

export type Threat = "possible" | "replaced" | "deleted";

/**
 * What has become of a file since it was kept.
 */
export type Today = "same" | "missing" | "changed";

export type Uncertain = "pass" | "ask" | "deny";

/**
 * What `undo` did or, in a dry run, would do.
 */
export type UndoReport = {
/**
 * The copies that it drew on.
 */
entries: Array<ListedEntry>,
/**
 * The files that came back, each with what was in its place.
 */
restored: Array<ListedFile>,
/**
 * Branches and stashes that came back, in words.
 */
refs: Array<string>,
/**
 * A sentence for each thing that did not.
 */
failures: Array<string>,
/**
 * The number of the new copy of what it replaced.
 */
replaced: number | null, };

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
hint: string | null,
/**
 * Whether the agent's prompt would be skipped. It is there only where a policy turns approval on.
 */
approval?: Approval,
/**
 * The number in the history of the stop, or else of the copy. It is there only where the caller asked to save.
 */
entry?: number, };
