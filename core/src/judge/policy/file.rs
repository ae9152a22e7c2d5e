//! One policy file, parsed and checked. Its scope decides later which parts of it count.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::Deserialize;

use super::format::FORMAT;
use super::regex::Regex;
use super::{Approve, Decision, Flags, Softened, Uncertain};
use crate::catalog::table::{Entry, Table};
use crate::facts::effects::Class;
use crate::judge::config::document::{self, Node, nearest};
use crate::judge::config::{Mistake, Source};
use crate::judge::rules;

pub struct File {
    pub source: Rc<Source>,
    pub flags: Option<At<Flags>>,
    pub rules: Vec<Rule>,
    pub builtin: Vec<At<(&'static str, Softened)>>,
    /// By key of `[workspace]`.
    pub workspace: BTreeMap<String, At<Vec<String>>>,
    pub programs: Option<At<Programs>>,
    pub uncertain: Option<At<Uncertain>>,
    pub confined: Option<At<bool>>,
    pub approve: Option<At<Approve>>,
}

/// A value, and its offset in the file.
pub struct At<T> {
    pub at: usize,
    pub value: T,
}

pub struct Programs {
    pub entries: BTreeMap<String, Entry>,
    pub table: Table,
}

pub struct Rule {
    pub at: usize,
    pub id: String,
    pub action: Decision,
    pub reason: Option<String>,
    pub hint: Option<String>,
    pub words: Option<Words>,
    pub cwd: Option<String>,
    pub effects: Option<Box<Effects>>,
    pub overrides: Vec<String>,
    pub examples: Vec<String>,
    pub counter_examples: Vec<String>,
}

pub enum Words {
    Regex(Regex),
    Literal(String),
    Prefix(Vec<String>),
}

/// Conditions on what a command does. All that are given must hold.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "RuleEffects"))]
pub struct Effects {
    pub class: Vec<Class>,
    pub reads: Vec<String>,
    pub writes: Vec<String>,
    pub deletes: Vec<String>,
    pub network: Option<bool>,
    pub host: Vec<String>,
    pub installs: Option<bool>,
    pub branch: Vec<String>,
}

/// An offset, and what is wrong there.
type Fault = (Option<usize>, String);

impl File {
    pub fn parse(source: &Rc<Source>) -> Result<Self, Mistake> {
        let document = document::parse(source, &FORMAT)?;
        Self::read(source, Node(Some(&document))).map_err(|(at, message)| source.mistake(at.unwrap_or(0), message))
    }

    fn read(source: &Rc<Source>, root: Node<'_>) -> Result<Self, Fault> {
        let mut ids = BTreeSet::new();
        let mut rules = Vec::with_capacity(root.get("rule").items().count());
        for node in root.get("rule").items() {
            let rule = Rule::read(node)?;
            if !ids.insert(node.get("id").text().map(str::trim)) {
                return Err((node.get("id").at(), format!("another rule has the id `{}`", rule.id)));
            }
            rules.push(rule);
        }
        let (flags, mode) = (root.get("policy"), root.get("mode"));
        let immutable = flags.get("immutable").flag().unwrap_or(false);
        let list = |(key, at, list): (&str, usize, Node<'_>)| (key.to_owned(), At { at, value: list.strings() });
        Ok(Self {
            source: Rc::clone(source),
            flags: placed(flags, |flags| {
                flags.entries().next().map(|_| Flags {
                    immutable,
                    disable_escape_hatch: flags.get("disable_escape_hatch").flag().unwrap_or(immutable),
                    require_key: flags.get("require_key").flag().unwrap_or(false),
                })
            }),
            rules,
            builtin: root.get("builtin").entries().map(softened).collect::<Result<_, _>>()?,
            workspace: root.get("workspace").entries().map(list).collect(),
            programs: programs(root.get("programs"))?,
            uncertain: placed(mode.get("uncertain"), Node::choice),
            confined: placed(mode.get("confined"), Node::flag),
            approve: placed(mode.get("approve"), Node::choice),
        })
    }
}

impl Rule {
    fn read(node: Node<'_>) -> Result<Self, Fault> {
        let mut rule = Self {
            at: node.at().unwrap_or(0),
            id: String::new(),
            action: Decision::Deny,
            reason: None,
            hint: None,
            words: None,
            cwd: None,
            effects: None,
            overrides: Vec::new(),
            examples: Vec::new(),
            counter_examples: Vec::new(),
        };
        for (key, at, value) in node.entries() {
            let text = value.text().unwrap_or_default();
            match key {
                "id" => rule.id = text.trim().into(),
                "action" => rule.action = value.choice().unwrap_or(Decision::Deny),
                "reason" => rule.reason = Some(text.trim().into()),
                "hint" => rule.hint = Some(text.trim().into()),
                "cwd" => rule.cwd = value.string(),
                "examples" => rule.examples = value.strings(),
                "counter_examples" => rule.counter_examples = value.strings(),
                "overrides" => {
                    value.items().try_for_each(|id| built_in(id.text().unwrap_or_default(), id.at()).map(drop))?;
                    rule.overrides = value.strings();
                }
                _ if value.items().next().is_none() => return Err((value.at(), format!("`{key}` must not be empty"))),
                "match" | "contains" | "prefix" if rule.words.is_some() => {
                    return Err((Some(at), "a rule takes only one of `match`, `contains` and `prefix`".into()));
                }
                "match" => rule.words = Some(Words::Regex(Regex::new(text).map_err(|cause| (value.at(), cause))?)),
                "contains" => rule.words = Some(Words::Literal(text.into())),
                "prefix" if text.is_empty() => rule.words = Some(Words::Prefix(value.strings())),
                "prefix" => rule.words = Some(Words::Prefix(text.split_whitespace().map(String::from).collect())),
                _ => rule.effects = Some(Box::new(Effects::read(node))),
            }
        }
        if rule.words.is_none() && rule.effects.is_none() {
            let wanted = "`match`, `contains`, `prefix`, or an effect such as `writes`";
            return Err((node.at(), format!("the rule `{}` needs something to match: {wanted}", rule.id)));
        }
        if rule.action != Decision::Allow && !rule.overrides.is_empty() {
            return Err((node.get("overrides").at(), "only an allow rule can have `overrides`".into()));
        }
        Ok(rule)
    }

    pub fn reason(&self) -> String {
        self.reason.clone().unwrap_or_else(|| {
            let verb = match self.action {
                Decision::Allow => "allows this",
                Decision::Ask => "wants the user to confirm this",
                Decision::Deny => "forbids this",
            };
            format!("The rule `{}` {verb}.", self.id)
        })
    }
}

impl Effects {
    fn read(rule: Node<'_>) -> Self {
        Self {
            class: rule.get("class").items().filter_map(Node::choice).collect(),
            reads: rule.get("reads").strings(),
            writes: rule.get("writes").strings(),
            deletes: rule.get("deletes").strings(),
            network: rule.get("network").flag(),
            host: rule.get("host").strings(),
            installs: rule.get("installs").flag(),
            branch: rule.get("branch").strings(),
        }
    }
}

fn placed<'d, T>(node: Node<'d>, read: impl FnOnce(Node<'d>) -> Option<T>) -> Option<At<T>> {
    Some(At { at: node.at()?, value: read(node)? })
}

fn built_in(id: &str, at: Option<usize>) -> Result<&'static rules::Rule, Fault> {
    rules::registry().find(|rule| rule.id == id).ok_or_else(|| {
        let nearest = nearest(id, rules::registry().map(|rule| rule.id));
        (at, format!("no built-in rule has the id `{id}`; the nearest is `{nearest}`"))
    })
}

fn softened((id, at, setting): (&str, usize, Node<'_>)) -> Result<At<(&'static str, Softened)>, Fault> {
    let rule = built_in(id, Some(at))?;
    if rule.floor {
        let advice = "to lift it for one command, name it in an allow rule's `overrides`";
        return Err((Some(at), format!("`{id}` is part of the floor, and cannot be softened; {advice}")));
    }
    Ok(At { at, value: (rule.id, setting.choice().unwrap_or(Softened::Ask)) })
}

fn programs(node: Node<'_>) -> Result<Option<At<Programs>>, Fault> {
    let Some(value) = node.0 else { return Ok(None) };
    let entries = BTreeMap::deserialize(toml::de::ValueDeserializer::from(value.clone()))
        .map_err(|error| (error.span().map(|span| span.start), error.message().to_owned()))?;
    let table = Table::new(&entries).map_err(|error| {
        let levels = error
            .path
            .iter()
            .scan(node, |names, name| Some(std::mem::replace(names, names.get(name).get("sub")).get(name)));
        (levels.filter_map(Node::at).last().or(node.at()), error.to_string())
    })?;
    Ok(Some(At { at: value.span().start, value: Programs { entries, table } }))
}
