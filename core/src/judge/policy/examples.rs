//! Runs the examples that a policy gives for its rules and its programs.

use serde::{Deserialize, Serialize};

use super::Policy;
use super::file::PolicyFile;
use super::layers::{Layer, PolicyScope};
use super::matcher::{CalledTool, RuleMatcher};
use super::rule::PolicyRule;
use super::ruling::{Ruling, Subject};
use crate::base::host::MemoryHost;
use crate::catalog::mcp::McpCall;
use crate::eval;
use crate::facts::notation;
use crate::judge::rules;
use crate::parse::syntax::Shell;
use crate::world::machine::{Additions, DefaultWorkspace, Location, Machine};

/// Where a program's examples run, with no files, as those of the built-in table do.
const EMPTY_HOME: &str = "/home/dev";
const EMPTY_PROJECT: &str = "/home/dev/app";

/// One example, tried against its rule or its program's entry alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Example {
    /// The rule's id, or `programs.NAME`.
    pub rule: String,
    pub source: PolicyScope,
    pub path: String,
    pub line: usize,
    pub command: String,
    /// False for a counter-example.
    pub should_match: bool,
    pub passed: bool,
    /// For a program's example, the effects that it lists and those that were found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub effects: Option<[String; 2]>,
}

impl Policy {
    pub fn examples(&self, machine: &Machine<'_>) -> Vec<Example> {
        let mut examples = Vec::new();
        for (layer, file) in self.files() {
            // Where the file's own paths start, so that the result does not depend on where it is run.
            let location = Location { cwd: layer.anchor(machine.location).base.into(), ..machine.location.clone() };
            let machine = &Machine::new(machine.host, machine.workspace, &location, machine.additions);
            for rule in &file.rules {
                let wanted = rule.examples.iter().map(|command| (command, true));
                for (command, should_match) in wanted.chain(rule.counter_examples.iter().map(|it| (it, false))) {
                    let passed = matches(machine, layer, rule, command) == should_match;
                    let example = Example::new(layer, file.source.line(rule.at), &rule.id, command);
                    examples.push(Example { should_match, passed, ..example });
                }
            }
            examples.extend(program_examples(layer, file));
        }
        examples
    }
}

impl Example {
    fn new(layer: &Layer, line: usize, rule: &str, command: &str) -> Self {
        Self {
            rule: rule.into(),
            source: layer.scope,
            path: layer.path.clone(),
            line,
            command: command.into(),
            should_match: true,
            passed: false,
            effects: None,
        }
    }
}

fn matches(machine: &Machine<'_>, layer: &Layer, rule: &PolicyRule, command: &str) -> bool {
    let call = McpCall::from_text(command);
    let (facts, text, tool) = match &call {
        Some(call) => (eval::evaluate_mcp(machine, call), "", CalledTool::Mcp(call)),
        None => (eval::evaluate(machine, command, Shell::Bash), command, CalledTool::Own("Bash")),
    };
    if !tool.is_among(&rule.tool) {
        return false;
    }
    let machine = &*machine.with_worktrees(&facts.new_worktrees);
    let subject = Subject::new(machine, &facts, text, tool);
    let mut ruling = Ruling::new(&subject);
    ruling.apply(layer, rule, &RuleMatcher::anywhere(machine, &subject.budget, rule, layer.anchor(machine.location)));
    if rule.lifts.is_empty() {
        return ruling.stop.or(ruling.allowed()).or(ruling.approved()).is_some();
    }
    let objections = rules::objections(machine, &facts);
    !objections.is_empty() && objections.iter().all(|objection| ruling.exception_to(objection).is_some())
}

fn program_examples(layer: &Layer, file: &PolicyFile) -> Vec<Example> {
    let Some(programs) = file.programs.as_ref().map(|programs| &programs.value) else { return Vec::new() };
    let host = MemoryHost::default().with_var("HOME", EMPTY_HOME).with_directory(EMPTY_PROJECT).with_directory("/tmp");
    let location = Location::find(&host, &DefaultWorkspace, EMPTY_PROJECT, Some(EMPTY_PROJECT), None);
    let additions = Additions { programs: programs.table.clone(), ..Additions::default() };
    let mut examples = Vec::new();
    for (name, entry) in &programs.entries {
        let line = file.source.line(programs.offsets.get(name).copied().unwrap_or(0));
        for (command, expected) in entry.examples() {
            let machine = Machine::new(&host, &DefaultWorkspace, &location, &additions);
            let found = notation::effects(&eval::evaluate(&machine, command, Shell::Bash), EMPTY_PROJECT);
            let passed = notation::are_same(expected, &found);
            let example = Example::new(layer, line, &format!("programs.{name}"), command);
            examples.push(Example { passed, effects: Some([expected.into(), found]), ..example });
        }
    }
    examples
}
