//! The policy in effect as people see it: its files, its rules, what was ignored, and how its examples fare.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::file::{Effects, File, Rule, Words};
use super::layers::{Layer, Scope};
use super::ruling::{Ruling, Subject};
use super::{Decision, Flags, LOOSENING_LISTS, Mode, Policy, Softened};
use crate::catalog::table::Table;
use crate::eval;
use crate::judge::config::Mistake;
use crate::parse::syntax::Shell;
use crate::world::machine::{Location, Machine};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PolicyReport {
    pub flags: Flags,
    pub sources: Vec<PolicySource>,
    /// The project root, which relative paths start from.
    pub root: String,
    /// In order, those that are ignored too.
    pub rules: Vec<RuleReport>,
    pub mode: Mode,
    pub builtin: BTreeMap<String, Softened>,
    /// By key of `[workspace]`, as written.
    pub workspace: BTreeMap<String, Vec<String>>,
    pub programs: Vec<String>,
    pub ignored: Vec<Ignored>,
    /// While there is one, every call is denied.
    pub mistakes: Vec<Mistake>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PolicySource {
    pub source: Scope,
    pub path: String,
    pub exists: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RuleReport {
    pub id: String,
    pub action: Decision,
    pub source: Scope,
    pub path: String,
    pub line: usize,
    pub reason: String,
    pub r#match: Option<String>,
    pub contains: Option<String>,
    pub prefix: Option<Vec<String>>,
    pub cwd: Option<String>,
    pub effects: Option<Effects>,
    pub overrides: Vec<String>,
    /// Why it does not count, where it does not.
    pub ignored: Option<String>,
}

/// A part of a file that has no effect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Ignored {
    pub source: Scope,
    pub path: String,
    pub line: usize,
    /// `rule.ID`, `workspace.roots` and so on.
    pub what: String,
    pub why: String,
}

/// One of a rule's own examples, tried against that rule alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Example {
    pub rule: String,
    pub source: Scope,
    pub path: String,
    pub line: usize,
    pub command: String,
    /// False for a counter-example.
    pub should_match: bool,
    pub passed: bool,
}

impl Policy {
    pub fn report(&self, root: &str) -> PolicyReport {
        let source =
            |layer: &Layer| PolicySource { source: layer.scope, path: layer.path.clone(), exists: layer.exists() };
        let mut report = PolicyReport {
            flags: self.flags(),
            sources: self.layers.iter().map(source).collect(),
            root: root.into(),
            mode: self.mode(),
            mistakes: self.mistakes().cloned().collect(),
            ..PolicyReport::default()
        };
        self.files().for_each(|(layer, file)| report.add(layer, file));
        report
    }

    pub fn examples(&self, machine: &Machine<'_>) -> Vec<Example> {
        let mut examples = Vec::new();
        for (layer, file) in self.files() {
            // Where the file's own paths start, so that the result does not depend on where it is run.
            let location = Location { cwd: layer.anchor(machine.location).base.into(), ..machine.location.clone() };
            let machine = &Machine::new(machine.host, machine.workspace, &location, machine.additions);
            for rule in &file.rules {
                let commands = [(&rule.examples, true), (&rule.counter_examples, false)];
                for (command, should_match) in
                    commands.iter().flat_map(|(all, should)| all.iter().map(|it| (it, *should)))
                {
                    let facts = eval::evaluate(machine, command, Shell::Bash);
                    let machine = &*machine.with_worktrees(&facts.new_worktrees);
                    let subject = Subject::new(machine, &facts, command);
                    let mut ruling = Ruling::new(&subject);
                    ruling.apply(layer, rule, None);
                    examples.push(Example {
                        rule: rule.id.clone(),
                        source: layer.scope,
                        path: layer.path.clone(),
                        line: file.source.line(rule.at),
                        command: command.clone(),
                        should_match,
                        passed: ruling.stop.or(ruling.allowed()).is_some() == should_match,
                    });
                }
            }
        }
        examples
    }
}

impl PolicyReport {
    fn add(&mut self, layer: &Layer, file: &File) {
        let mut ignored = Vec::new();
        // Notes a part where there is a cause to ignore it, and says whether it counts.
        let mut counts = |at: usize, section: &str, key: &str, why: Option<&str>| {
            let (source, path, what) = (layer.scope, layer.path.clone(), format!("{section}.{key}"));
            ignored.extend(why.map(|why| Ignored { source, path, line: file.source.line(at), what, why: why.into() }));
            why.is_none()
        };
        for rule in &file.rules {
            let why = layer.restriction.filter(|_| rule.action == Decision::Allow);
            counts(rule.at, "rule", &rule.id, why);
            self.rules.push(RuleReport::new(layer, file, rule, why));
        }
        for setting in &file.builtin {
            let (id, softened) = setting.value;
            let earlier = self.builtin.contains_key(id).then_some("an earlier policy sets it");
            if counts(setting.at, "builtin", id, layer.restriction.or(earlier)) {
                self.builtin.insert(id.into(), softened);
            }
        }
        for (key, list) in &file.workspace {
            if counts(list.at, "workspace", key, layer.restriction.filter(|_| LOOSENING_LISTS.contains(&key.as_str())))
            {
                self.workspace.entry(key.clone()).or_default().extend(list.value.iter().cloned());
            }
        }
        for (at, name) in file.programs.iter().flat_map(|all| all.value.entries.keys().map(|name| (all.at, name))) {
            let built_in = name.split('|').all(Table::is_built_in).then_some("the program is built in");
            let earlier = self.programs.contains(name).then_some("an earlier policy teaches it");
            if counts(at, "programs", name, layer.restriction.or(built_in).or(earlier)) {
                self.programs.push(name.clone());
            }
        }
        let stricter = Some("another policy is stricter");
        if let Some(own) = file.uncertain.as_ref().filter(|own| own.value != self.mode.uncertain) {
            counts(own.at, "mode", "uncertain", stricter);
        }
        if let Some(own) = file.confined.as_ref().filter(|own| own.value != self.mode.confined) {
            counts(own.at, "mode", "confined", stricter);
        }
        if let Some(own) = file.approve.as_ref().filter(|own| own.value != self.mode.approve) {
            counts(own.at, "mode", "approve", layer.restriction.or(stricter));
        }
        self.ignored.append(&mut ignored);
    }
}

impl RuleReport {
    fn new(layer: &Layer, file: &File, rule: &Rule, ignored: Option<&str>) -> Self {
        Self {
            id: rule.id.clone(),
            action: rule.action,
            source: layer.scope,
            path: layer.path.clone(),
            line: file.source.line(rule.at),
            reason: rule.reason(),
            r#match: if let Some(Words::Regex(regex)) = &rule.words { Some(regex.written.clone()) } else { None },
            contains: if let Some(Words::Literal(literal)) = &rule.words { Some(literal.clone()) } else { None },
            prefix: if let Some(Words::Prefix(prefix)) = &rule.words { Some(prefix.clone()) } else { None },
            cwd: rule.cwd.clone(),
            effects: rule.effects.as_deref().cloned(),
            overrides: rule.overrides.clone(),
            ignored: ignored.map(String::from),
        }
    }
}
