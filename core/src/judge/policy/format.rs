//! The keys of a policy file. Loading checks a file against them, and the JSON Schema is generated from them.

use crate::judge::config::document::Shape::{
    self, Any, Choice, Choices, Flag, Map, Number, Table, Tables, Text, Texts,
};
use crate::judge::config::document::{Key, optional, required};

pub const FORMAT: Shape = Table(&[
    required("version", Number { least: 1, most: 1 }, "The version of this format."),
    optional("policy", Table(FLAGS), "Locks, for the org's file only."),
    optional("rule", Tables(RULE), "Rules, in order. For each command, the first that matches wins."),
    optional("builtin", Map(&Choice(&["ask", "off"])), "Softens built-in rules, by id. Not those of the floor."),
    optional("workspace", Table(WORKSPACE), "Adds to what the built-in rules know of this machine."),
    optional("programs", Map(&Table(PROGRAM)), "In-house programs, in the format of the program table."),
    optional("mode", Table(MODE), "How strict to be, and what to approve."),
]);

const FLAGS: &[Key] = &[
    optional("immutable", Flag, "Other files and variables can only tighten."),
    optional("disable_escape_hatch", Flag, "BASHGUARD_DISABLE is ignored. Defaults to the value of `immutable`."),
    optional("require_key", Flag, "With no model key, what is not proven read-only is denied."),
];

const RULE: &[Key] = &[
    required("id", Text, "Unique in this file."),
    required("action", Choice(&["deny", "ask", "allow"]), "What happens to a command that matches."),
    optional("reason", Text, "What the agent is told."),
    optional("hint", Text, "A safer way, for the agent."),
    optional("match", Text, "A regex of at most 512 characters."),
    optional("contains", Text, "Literal text."),
    optional("prefix", Texts, "The words that the command starts with."),
    optional("cwd", Text, "A glob for the working directory."),
    optional("class", Choices(&["safe-read", "mutating", "network", "destructive", "privilege"]), "Its class."),
    optional("reads", Texts, "Globs for the paths that it reads."),
    optional("writes", Texts, "Globs for the paths that it writes."),
    optional("deletes", Texts, "Globs for the paths that it deletes or moves away."),
    optional("network", Flag, "Whether it connects anywhere."),
    optional("host", Texts, "Globs for the hosts that it connects to."),
    optional("installs", Flag, "Whether it installs software outside the workspace."),
    optional("branch", Texts, "Globs for the git branches that it changes."),
    optional("overrides", Texts, "The ids of floor rules that an allow rule lifts too."),
    optional("examples", Texts, "Commands that must match; `bashguard policy test` runs them."),
    optional("counter_examples", Texts, "Commands that must not."),
];

const WORKSPACE: &[Key] = &[
    optional("roots", Texts, "More directories that count as the workspace."),
    optional("scratch", Texts, "More directories whose content is disposable."),
    optional("secrets", Texts, "Globs for more secret files."),
    optional("protected", Texts, "Globs for files that must not change."),
    optional("protected_branches", Texts, "Globs for branches, beside main, master and release/*."),
    optional("remotes", Texts, "Names or URLs that may be pushed to, beside origin."),
];

const PROGRAM: &[Key] = &[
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

const MODE: &[Key] = &[
    optional("uncertain", Choice(&["pass", "ask", "deny"]), "What happens to the unknown and the unrecognised."),
    optional("confined", Flag, "Denies every read and write outside the workspace, temp files too."),
    optional("approve", Choice(&["off", "read-only", "build"]), "What a hook approves without a prompt."),
];
