//! The keys of the two settings files. Loading checks a file against them, and the JSON Schemas come from them.

use super::shape::ValueShape::{self, Any, Choice, Choices, Flag, Map, Number, Table, Tables, Text, Texts};
use super::shape::{Field, optional, required};
use crate::judge::rules;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileFormat {
    Policy,
    Config,
}

impl FileFormat {
    pub fn shape(self) -> &'static ValueShape {
        match self {
            Self::Policy => &POLICY,
            Self::Config => &CONFIG,
        }
    }

    /// For a key in the wrong place: where in this file, or else in the other, it belongs.
    pub fn where_belongs(self, key: &str) -> Option<String> {
        let homes = |format: Self| {
            let mut homes = format.shape().homes_of(key, "");
            if format == Self::Policy && rules::registry().any(|rule| rule.id == key) {
                homes.push("in `[builtin]`".into());
            }
            (!homes.is_empty()).then(|| homes.join(", or "))
        };
        if let Some(homes) = homes(self) {
            return Some(format!("`{key}` is in the wrong table; it belongs {homes}"));
        }
        let (other, name) = match self {
            Self::Policy => (Self::Config, "the config file"),
            Self::Config => (Self::Policy, "a policy file"),
        };
        Some(format!("`{key}` is in the wrong file; it belongs in {name}, {}", homes(other)?))
    }
}

static POLICY: ValueShape = Table(&[
    required("version", Number { least: 1, most: 1 }, "The version of this format."),
    optional("policy", Table(FLAGS), "Locks, for the org's file only."),
    optional("log", Table(LOG), "A decision log that users cannot move or turn off, for the org's file only."),
    optional("rule", Tables(RULE), "Rules, in order. For each command, the first that matches wins."),
    optional("builtin", Map(&Choice(&["ask", "off"])), "Softens built-in rules by id, except the floor's."),
    optional("workspace", Table(WORKSPACE), "Adds to what the built-in rules know of this machine."),
    optional("project", Tables(PROJECT), "The keys of `[workspace]`, for one project."),
    optional("programs", Map(&Table(PROGRAM)), "In-house programs, in the format of the program table."),
    optional("tools", Map(&Table(TOOL)), "In-house MCP tools, each by a glob for `mcp__SERVER__TOOL`."),
    optional("mode", Table(MODE), "How strict to be, and what to approve."),
]);

const FLAGS: &[Field] = &[
    optional("immutable", Flag, "Other files and variables can only tighten."),
    optional("disable_escape_hatch", Flag, "BASHGUARD_DISABLE is ignored. Defaults to the value of `immutable`."),
    optional("require_key", Flag, "With no model key, what is not proven read-only is denied."),
    optional("require_copies", Flag, "A user cannot turn copies off or lower their limits. Defaults to `immutable`."),
    optional("user_may_allow", Flag, "Whether `bashguard allow` works. Under `immutable` it defaults to false."),
];

const RULE: &[Field] = &[
    required("id", Text, "The rule's name, which must be unique in this file."),
    required("action", Choice(&["deny", "ask", "allow", "approve"]), "What happens to a command that matches."),
    optional("reason", Text, "What the agent is told."),
    optional("hint", Text, "A safer way, for the agent."),
    optional("match", Text, "A regex of at most 512 characters, to be found in the command."),
    optional("contains", Text, "Text that the command must contain."),
    optional("prefix", Texts, "The words that the command starts with."),
    optional("command", Text, "The exact text of the command, or of the whole call."),
    optional("cwd", Text, "A glob for the working directory."),
    optional("project", Texts, "Globs for the roots of the projects where the rule applies."),
    optional("tool", Texts, "Globs for the tool that is called, such as `mcp__billing__*`."),
    optional("class", Choices(&["safe-read", "mutating", "network", "destructive", "privilege"]), "Its class."),
    optional("reads", Texts, "Globs for the paths that it reads."),
    optional("writes", Texts, "Globs for the paths that it writes."),
    optional("deletes", Texts, "Globs for the paths that it deletes or moves away."),
    optional("network", Flag, "Whether it connects anywhere."),
    optional("host", Texts, "Globs for the hosts that it connects to."),
    optional("context", Texts, "Globs for the kube context, cloud profile, project or workspace that it uses."),
    optional("installs", Flag, "Whether it installs software outside the workspace."),
    optional("branch", Texts, "Globs for the git branches that it changes."),
    optional("overrides", Texts, "The ids of floor rules that an allow rule lifts too."),
    optional("lifts", Texts, "The ids of the only built-in rules that an allow rule lifts."),
    optional("path", Texts, "Globs for the only paths where `lifts` applies."),
    optional("examples", Texts, "Commands that must match; `bashguard policy test` runs them."),
    optional("counter_examples", Texts, "Commands that must not match."),
];

const PROJECT: &[Field] = &[
    required("path", Texts, "Globs for the project's root."),
    optional("roots", Texts, "More directories that count as the workspace."),
    optional("scratch", Texts, "More directories whose content is disposable."),
    optional("secrets", Texts, "Globs for more secret files. One that starts with `!` takes a name out."),
    optional("secret_variables", Texts, "Globs for more secret variables. One that starts with `!` takes a name out."),
    optional("protected", Texts, "Globs for files that must not change."),
    optional("protected_branches", Texts, "Globs for branches, beside main, master and release/*."),
    optional("remotes", Texts, "Names or URLs that may be pushed to, beside origin."),
];

/// The same keys, without `path`.
const WORKSPACE: &[Field] = PROJECT.split_at(1).1;

const PROGRAM: &[Field] = &[
    optional("syntax", Any, "How flags are written."),
    optional("flags", Any, "Its flags, with the role of each value."),
    optional("operands", Any, "The roles of its operands."),
    optional("effects", Any, "What it does besides."),
    optional("output", Any, "What it prints."),
    optional("when", Map(&Any), "Other operands, effects or output where a flag is given."),
    optional("like", Any, "An entry to start from."),
    optional("handler", Any, "A built-in function that works out the rest."),
    optional("sub", Map(&Any), "Subcommands, with these same keys."),
    optional("examples", Map(&Text), "Commands and their complete effects."),
];

const TOOL: &[Field] = &[
    optional("arguments", Text, "Its arguments, each with a role: `query=@sql path=write`."),
    optional("effects", Text, "What it does besides."),
    optional("runs", Text, "A command that does the same, with `{argument}` for each value."),
];

const MODE: &[Field] = &[
    optional("uncertain", Choice(&["pass", "ask", "deny"]), "The verdict on unseen code and unknown programs."),
    optional("confined", Flag, "Denies every read and write outside the workspace, temp files too."),
    optional("approve", Choice(&["off", "read-only", "build"]), "What a hook approves without a prompt."),
];

static CONFIG: ValueShape = Table(&[
    optional("provider", Table(PROVIDER), "The optional model layer."),
    optional("policy", Table(SWITCHES), "Which layers decide."),
    optional("copies", Table(COPIES), "The store of copies that `bashguard undo` restores from."),
    optional("integrations", Table(INTEGRATIONS), "Settings for each agent."),
    optional("log", Table(LOG), "The decision log."),
]);

const MILLISECONDS: ValueShape = Number { least: 1, most: 3_600_000 };
const SECONDS: ValueShape = Number { least: 1, most: 3600 };
const MEGABYTES: ValueShape = Number { least: 1, most: 1 << 24 };

const PROVIDER: &[Field] = &[
    optional("kind", Choice(&["clocked", "openai"]), "The hosted Clocked, or any chat-completions server."),
    optional("endpoint", Text, "The URL that is posted to or, for `openai`, the server's base URL."),
    optional("model", Text, "The model's name, for `openai`."),
    optional("api_key_env", Text, "The variable that holds the key."),
    optional("api_key_file", Text, "The file that holds the key."),
    optional("needs_key", Flag, "False for an `openai` server that is asked without a key."),
    optional("timeout_ms", MILLISECONDS, "How long the whole exchange may take."),
    optional("consult", Choice(&["uncertain", "all"]), "Which commands the model is asked about."),
];

const SWITCHES: &[Field] = &[
    optional("fail_mode", Choice(&["closed", "open"]), "Whether a failure denies or allows."),
    optional("denylist", Flag, "Whether the built-in rules apply. Those of the floor apply either way."),
    optional("allowlist", Flag, "Whether what is proven read-only passes at once."),
];

const COPIES: &[Field] = &[
    optional("enabled", Flag, "Whether unsaved work is copied before a call that would destroy it."),
    optional("max_days", Number { least: 1, most: 36_500 }, "How long a copy is kept."),
    optional("max_megabytes", MEGABYTES, "The size of the whole store, in MiB."),
    optional("max_files_per_call", Number { least: 1, most: 10_000_000 }, "How many files are copied for one call."),
    optional("max_megabytes_per_call", MEGABYTES, "How much is copied for one call, in MiB."),
];

const INTEGRATIONS: &[Field] = &[
    optional("claude", Table(&[optional("timeout_s", SECONDS, "The hook's timeout.")]), "Claude Code."),
    optional("opencode", Table(&[optional("timeout_ms", MILLISECONDS, "The plugin's timeout.")]), "OpenCode."),
];

const LOG: &[Field] = &[
    optional("file", Text, "The file that decisions are appended to."),
    optional("max_megabytes", MEGABYTES, "The size, in MiB, at which the file is set aside and a new one begun."),
];
