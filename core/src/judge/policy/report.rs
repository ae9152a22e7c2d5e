//! The policy in effect as people see it: its files, its rules, and what was ignored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::file::{Placed, PolicyFile};
use super::layers::{Layer, PolicyScope};
use super::rule::{PolicyRule, RuleEffects, WordCondition};
use super::{Flags, Policy, PolicyMode, RuleAction, Softened};
use crate::catalog::table::Table;
use crate::judge::config::Mistake;
use crate::world::machine::Machine;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PolicyReport {
    pub flags: Flags,
    pub sources: Vec<PolicySource>,
    /// The project root, which relative paths start from.
    pub root: String,
    /// In order, those that are ignored too.
    pub rules: Vec<RuleReport>,
    pub mode: PolicyMode,
    pub builtin: BTreeMap<String, Softened>,
    /// By key of `[workspace]`, with those of this project's `[[project]]`.
    pub workspace: BTreeMap<String, Vec<String>>,
    pub programs: Vec<String>,
    /// Globs for the MCP tools that are taught.
    pub tools: Vec<String>,
    pub ignored: Vec<Ignored>,
    /// While there is one, every call is denied.
    pub mistakes: Vec<Mistake>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PolicySource {
    pub source: PolicyScope,
    pub path: String,
    pub exists: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RuleReport {
    pub id: String,
    pub action: RuleAction,
    pub source: PolicyScope,
    pub path: String,
    pub line: usize,
    pub reason: String,
    pub r#match: Option<String>,
    pub contains: Option<String>,
    pub prefix: Option<Vec<String>>,
    pub command: Option<String>,
    pub cwd: Option<String>,
    pub project: Vec<String>,
    pub tool: Vec<String>,
    pub effects: Option<RuleEffects>,
    pub overrides: Vec<String>,
    pub lifts: Vec<String>,
    /// The rule's `path`.
    pub lifts_at: Vec<String>,
    /// Why it does not count, where it does not.
    pub ignored: Option<String>,
}

/// A part of a file that has no effect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Ignored {
    pub source: PolicyScope,
    pub path: String,
    pub line: usize,
    /// `rule.ID`, `workspace.roots` and so on.
    pub what: String,
    pub why: String,
}

impl Policy {
    pub fn report(&self, machine: &Machine<'_>) -> PolicyReport {
        let source =
            |layer: &Layer| PolicySource { source: layer.scope, path: layer.path.clone(), exists: layer.exists() };
        let mut report = PolicyReport {
            flags: self.flags(),
            sources: self.layers.iter().map(source).collect(),
            root: machine.location.root.clone(),
            mode: self.mode(),
            mistakes: self.mistakes().cloned().collect(),
            ..PolicyReport::default()
        };
        for (layer, file) in self.files() {
            let mut part = FileReport { report: &mut report, layer, file };
            part.add_rules(self);
            part.add_builtin();
            part.add_workspace(machine);
            part.add_programs();
            part.add_tools();
            part.add_mode();
        }
        report
    }
}

/// Adds one file to a report.
struct FileReport<'a> {
    report: &'a mut PolicyReport,
    layer: &'a Layer,
    file: &'a PolicyFile,
}

impl FileReport<'_> {
    fn ignore(&mut self, at: usize, what: String, why: &str) {
        let (source, path, line) = (self.layer.scope, self.layer.path.clone(), self.file.source.line(at));
        self.report.ignored.push(Ignored { source, path, line, what, why: why.into() });
    }

    fn add_rules(&mut self, policy: &Policy) {
        for rule in &self.file.rules {
            let why = policy.why_ignored(self.layer, rule.action);
            if let Some(why) = why {
                self.ignore(rule.at, format!("rule.{}", rule.id), why);
            }
            self.report.rules.push(RuleReport::new(self.layer, self.file, rule, why));
        }
    }

    fn add_builtin(&mut self) {
        for setting in &self.file.builtin {
            let (id, softened) = setting.value;
            let earlier = self.report.builtin.contains_key(id).then_some("an earlier policy sets it");
            if let Some(why) = self.layer.restriction.or(earlier) {
                self.ignore(setting.at, format!("builtin.{id}"), why);
            } else {
                self.report.builtin.insert(id.into(), softened);
            }
        }
    }

    fn add_workspace(&mut self, machine: &Machine<'_>) {
        for list in self.file.workspace_lists(self.layer.anchor(machine.location), machine) {
            let (key, counted) =
                (list.key.name(), list.counted(self.layer.restriction).map(String::from).collect::<Vec<_>>());
            match self.layer.restriction.filter(|_| counted.len() < list.items.len()) {
                Some(why) if counted.is_empty() => self.ignore(list.at, format!("workspace.{key}"), why),
                Some(why) => self.ignore(list.at, format!("each `!` in workspace.{key}"), why),
                None => {}
            }
            if !counted.is_empty() {
                self.report.workspace.entry(key.into()).or_default().extend(counted);
            }
        }
    }

    fn add_programs(&mut self) {
        for (name, &at) in self.file.programs.iter().flat_map(|programs| &programs.value.offsets) {
            let built_in = name.split('|').all(Table::is_built_in).then_some("the program is built in");
            let earlier = self.report.programs.contains(name).then_some("an earlier policy teaches it");
            match self.layer.restriction.or(built_in).or(earlier) {
                Some(why) => self.ignore(at, format!("programs.{name}"), why),
                None => self.report.programs.push(name.clone()),
            }
        }
    }

    fn add_tools(&mut self) {
        for Placed { at, value: (name, _) } in &self.file.tools {
            match self.layer.restriction {
                Some(why) => self.ignore(*at, format!("tools.{name}"), why),
                None => self.report.tools.push(name.clone()),
            }
        }
    }

    fn add_mode(&mut self) {
        let (file, mode, stricter) = (self.file, self.report.mode, "another policy is stricter");
        if let Some(own) = file.uncertain.as_ref().filter(|own| own.value != mode.uncertain) {
            self.ignore(own.at, "mode.uncertain".into(), stricter);
        }
        if let Some(own) = file.confined.as_ref().filter(|own| own.value != mode.confined) {
            self.ignore(own.at, "mode.confined".into(), stricter);
        }
        if let Some(own) = file.approve.as_ref().filter(|own| own.value != mode.approve) {
            self.ignore(own.at, "mode.approve".into(), self.layer.restriction.unwrap_or(stricter));
        }
    }
}

impl RuleReport {
    fn new(layer: &Layer, file: &PolicyFile, rule: &PolicyRule, ignored: Option<&str>) -> Self {
        let mut report = Self {
            id: rule.id.clone(),
            action: rule.action,
            source: layer.scope,
            path: layer.path.clone(),
            line: file.source.line(rule.at),
            reason: rule.reason(),
            r#match: None,
            contains: None,
            prefix: None,
            command: None,
            cwd: as_choice(&rule.cwd),
            project: rule.project.clone(),
            tool: rule.tool.clone(),
            effects: rule.effects.as_deref().cloned(),
            overrides: rule.overrides.clone(),
            lifts: rule.lifts.clone(),
            lifts_at: rule.path.clone(),
            ignored: ignored.map(String::from),
        };
        match &rule.words {
            Some(WordCondition::Regex(regex)) => report.r#match = Some(regex.written.clone()),
            Some(WordCondition::Literal(literal)) => report.contains = Some(literal.clone()),
            Some(WordCondition::Exact(exact)) => report.command = Some(exact.clone()),
            Some(WordCondition::Prefix(prefixes)) => {
                let texts: Vec<String> = prefixes.iter().map(|prefix| prefix.words.join(" ")).collect();
                report.prefix = match prefixes.as_slice() {
                    [only] => Some(only.words.clone()),
                    _ => as_choice(&texts).map(|choice| vec![choice]),
                };
            }
            None => {}
        }
        report
    }
}

/// Several texts as one, in braces.
fn as_choice(texts: &[String]) -> Option<String> {
    match texts {
        [] => None,
        [only] => Some(only.clone()),
        several => Some(format!("{{{}}}", several.join(","))),
    }
}
