//! One `[[rule]]` of a policy file, read and checked.

use serde::{Deserialize, Serialize};

use super::prefix::Prefix;
use super::regex::Regex;
use super::written::{self, GlobReader};
use super::{Decision, RuleAction};
use crate::base::text::printable;
use crate::facts::effects::Class;
use crate::judge::config::document::{Misfit, Setting};
use crate::judge::config::nearest;
use crate::judge::rules;

pub struct PolicyRule {
    /// Its offset in the file.
    pub at: usize,
    pub id: String,
    pub action: RuleAction,
    pub reason: Option<String>,
    pub hint: Option<String>,
    pub words: Option<WordCondition>,
    pub cwd: Vec<String>,
    pub project: Vec<String>,
    pub tool: Vec<String>,
    pub effects: Option<Box<RuleEffects>>,
    pub overrides: Vec<String>,
    /// The only built-in rules that it lifts, where it names any.
    pub lifts: Vec<String>,
    /// The only places where it lifts them, where it names any.
    pub path: Vec<String>,
    pub examples: Vec<String>,
    pub counter_examples: Vec<String>,
}

pub enum WordCondition {
    Regex(Regex),
    Literal(String),
    /// Any one of them.
    Prefix(Vec<Prefix>),
    Exact(String),
}

/// Conditions on what a command does. All that are given must hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RuleEffects {
    pub class: Vec<Class>,
    pub reads: Vec<String>,
    pub writes: Vec<String>,
    pub deletes: Vec<String>,
    pub network: Option<bool>,
    pub host: Vec<String>,
    pub context: Vec<String>,
    pub installs: Option<bool>,
    pub branch: Vec<String>,
}

impl PolicyRule {
    pub fn read(table: Setting<'_>) -> Result<Self, Misfit> {
        let mut rule = Self {
            at: table.at().unwrap_or(0),
            id: String::new(),
            action: RuleAction::Deny,
            reason: None,
            hint: None,
            words: None,
            cwd: Vec::new(),
            project: Vec::new(),
            tool: Vec::new(),
            effects: None,
            overrides: Vec::new(),
            lifts: Vec::new(),
            path: Vec::new(),
            examples: Vec::new(),
            counter_examples: Vec::new(),
        };
        for (key, at, value) in table.entries() {
            rule.set(key, at, value)?;
        }
        rule.check(table)?;
        Ok(rule)
    }

    fn set(&mut self, key: &str, at: usize, value: Setting<'_>) -> Result<(), Misfit> {
        let text = value.text().unwrap_or_default();
        match key {
            "id" => self.id = sentence(text),
            "action" => self.action = value.choice().unwrap_or(RuleAction::Deny),
            "reason" => self.reason = Some(sentence(text)),
            "hint" => self.hint = Some(sentence(text)),
            "examples" => self.examples = value.strings(),
            "counter_examples" => self.counter_examples = value.strings(),
            "overrides" => self.overrides = built_in_ids(value)?,
            _ if value.items().next().is_none() => return Err(value.misfit(format!("`{key}` must not be empty"))),
            "lifts" => self.lifts = built_in_ids(value)?,
            "cwd" => self.cwd = globs(value, written::paths)?,
            "project" => self.project = globs(value, written::paths)?,
            "tool" => self.tool = globs(value, written::tools)?,
            "path" => self.path = globs(value, written::paths)?,
            "match" | "contains" | "prefix" | "command" if self.words.is_some() => {
                return Err(Misfit::new(at, "a rule takes only one of `match`, `contains`, `prefix` and `command`"));
            }
            "match" | "contains" | "prefix" | "command" => {
                self.words = Some(WordCondition::read(key, value).map_err(|cause| value.misfit(cause))?);
            }
            _ => self.effects.get_or_insert_default().set(key, value)?,
        }
        Ok(())
    }

    /// What no one key shows.
    fn check(&self, table: Setting<'_>) -> Result<(), Misfit> {
        let is_exception = !self.lifts.is_empty();
        if !self.path.is_empty() && !is_exception {
            let cause = "`path` says where `lifts` applies; to match a path, use `reads`, `writes` or `deletes`";
            return Err(table.get("path").misfit(cause));
        }
        for (key, ids) in [("overrides", &self.overrides), ("lifts", &self.lifts)] {
            if self.action != RuleAction::Allow && !ids.is_empty() {
                return Err(table.get(key).misfit(format!("only an allow rule can have `{key}`")));
            }
        }
        let is_placed = is_exception && !(self.path.is_empty() && self.project.is_empty());
        if self.words.is_none() && self.effects.is_none() && self.tool.is_empty() && !is_placed {
            let wanted = "`match`, `contains`, `prefix`, `command`, `tool`, or an effect such as `writes`";
            return Err(table.misfit(format!("the rule `{}` needs something to match: {wanted}", self.id)));
        }
        if self.effects.as_ref().is_some_and(|effects| effects.network == Some(false) && !effects.host.is_empty()) {
            return Err(table.get("network").misfit("no command can both connect to a `host` and use no network"));
        }
        Ok(())
    }

    pub fn stops(&self) -> bool {
        self.action.decision() != Decision::Allow
    }

    pub fn reason(&self) -> String {
        self.reason.clone().unwrap_or_else(|| {
            let verb = match self.action {
                RuleAction::Approve => "approves this",
                RuleAction::Allow => "allows this",
                RuleAction::Ask => "wants the user to confirm this",
                RuleAction::Deny => "forbids this",
            };
            format!("The rule `{}` {verb}.", self.id)
        })
    }
}

impl WordCondition {
    fn read(key: &str, value: Setting<'_>) -> Result<Self, String> {
        let Some(text) = value.text() else { return Prefix::from_list(value.strings()).map(Self::Prefix) };
        Ok(match key {
            // Between double quotes `\b` is a backspace, where the regex's own `\b` was meant.
            "match" => Self::Regex(Regex::new(&text.replace('\u{8}', r"\b"))?),
            "prefix" => Self::Prefix(Prefix::from_text(text)?),
            "command" => Self::Exact(text.trim().into()),
            _ => {
                written::plain(&text.replace('\n', " "))?;
                Self::Literal(text.into())
            }
        })
    }
}

impl RuleEffects {
    fn set(&mut self, key: &str, value: Setting<'_>) -> Result<(), Misfit> {
        match key {
            "class" => self.class = value.items().filter_map(Setting::choice).collect(),
            "reads" => self.reads = globs(value, written::paths)?,
            "writes" => self.writes = globs(value, written::paths)?,
            "deletes" => self.deletes = globs(value, written::paths)?,
            "network" => self.network = value.flag(),
            "host" => self.host = globs(value, written::hosts)?,
            "context" => self.context = globs(value, written::contexts)?,
            "installs" => self.installs = value.flag(),
            _ => self.branch = globs(value, written::branches)?,
        }
        Ok(())
    }
}

/// The globs that a value, or a list of them, stands for.
pub fn globs(value: Setting<'_>, read: GlobReader) -> Result<Vec<String>, Misfit> {
    let mut all = Vec::new();
    for item in value.items() {
        all.extend(read(item.text().unwrap_or_default()).map_err(|cause| item.misfit(cause))?);
    }
    Ok(all)
}

pub fn built_in(id: &str, at: usize) -> Result<&'static rules::Rule, Misfit> {
    rules::registry().find(|rule| rule.id == id).ok_or_else(|| {
        let nearest = nearest(id, rules::registry().map(|rule| rule.id));
        Misfit::new(at, format!("no built-in rule has the id `{id}`; the nearest is `{nearest}`"))
    })
}

fn built_in_ids(value: Setting<'_>) -> Result<Vec<String>, Misfit> {
    let id = |item: Setting<'_>| Ok(built_in(item.text().unwrap_or_default(), item.at().unwrap_or(0))?.id.to_owned());
    value.items().map(id).collect()
}

/// Text that an agent will be shown, on one line.
fn sentence(written: &str) -> String {
    let lines: Vec<&str> = written.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    printable::line(&lines.join(" "))
}
